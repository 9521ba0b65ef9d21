package weights_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"club/internal/testkit"
	"club/internal/testkit/hubtest"
	"club/internal/weights"
)

var pointer = []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n")

func TestCheckModel(t *testing.T) {
	model := hubtest.Model()
	for name, test := range map[string]struct {
		changes files // nil content removes the file
		want    []string
	}{
		"whole": {},
		"unused and broken": {changes: files{
			"onnx/model.onnx": pointer, "pytorch_model.bin": pointer, "._" + shard1: {1}, ".git/x.safetensors": {1},
		}},
		"bin only": {changes: files{index: nil, shard1: nil, shard2: nil, "pytorch_model.bin": {1}}},
		"two bad shards": {
			files{shard1: model[shard1][:5000], shard2: nil},
			[]string{shard1 + `" is cut short: 5000 of`, shard2 + `" is missing`},
		},
		"no index either": {files{index: nil, shard1: nil}, []string{shard1 + `" is missing`}},
		"appended to":     {files{shard1: append(slices.Clone(model[shard1]), 0)}, []string{"too long"}},
		"zeroed":          {files{shard1: make([]byte, 4096)}, []string{"damaged in its header"}},
		"a web page":      {files{shard1: []byte("<!doctype html>")}, []string{"not a safetensors file"}},
		"git clone": {
			files{shard1: pointer, "tokenizer.json": pointer},
			[]string{shard1, `tokenizer.json" is a git-lfs pointer`, "git lfs pull"},
		},
		"no config":    {files{"config.json": nil}, []string{`config.json" is missing`}},
		"empty config": {files{"config.json": {}}, []string{`config.json" is empty`}},
		"cut index":    {files{index: model[index][:30]}, []string{"not a whole index"}},
		"only a GGUF": {
			files{index: nil, shard1: nil, shard2: nil, "q4.gguf": {1}}, []string{"set model-file to one of q4.gguf"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			content := maps.Clone(model)
			maps.Copy(content, test.changes)
			maps.DeleteFunc(content, func(_ string, data []byte) bool { return data == nil })
			err := weights.Location{Root: write(t, t.TempDir(), content)}.Check()
			if test.want == nil {
				testkit.Check(t, err)
				return
			}
			wantError(t, err, test.want...)
		})
	}
}

func TestCheckFollowsLinksAsAContainerWould(t *testing.T) {
	model := hubtest.Model()
	outer := write(t, t.TempDir(), files{"outside": model[shard1], "root/inside": model[shard1]})
	location := weights.Location{Root: filepath.Join(outer, "root"), Rel: "model"}
	shard := filepath.Join(write(t, filepath.Join(location.Root, "model"), model), shard1)

	link(t, "../inside", shard)
	testkit.Check(t, location.Check())
	for _, target := range []string{"../../outside", "../../root/inside", filepath.Join(location.Root, "inside")} {
		link(t, target, shard)
		wantError(t, location.Check(), shard1, "a container cannot follow", "cp -rL")
	}
	link(t, "../gone", shard)
	wantError(t, location.Check(), "link to ../gone, which is not there")

	testkit.Check(t, os.Remove(shard))
	testkit.Check(t, syscall.Mkfifo(shard, 0o666))
	wantError(t, location.Check(), "not a regular file")
}

func TestCheckSplitGGUF(t *testing.T) {
	parts := files{"q-00001-of-00003.gguf": hubtest.GGUF(64), "q-00002-of-00003.gguf": []byte("<html>")}
	dir := write(t, t.TempDir(), parts)
	wantError(t, weights.Location{Root: dir, Rel: "q-00001-of-00003.gguf"}.Check(),
		`00002-of-00003.gguf" is not a GGUF`, `00003-of-00003.gguf" is missing`)
}

func TestEveryTruncationIsFoundAndNoDamagePanics(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, whole := range (files{"m.gguf": hubtest.GGUF(100), "m.safetensors": hubtest.Safetensors(100)}) {
		dir := t.TempDir()
		check := func(content []byte) error {
			return weights.Location{Root: filepath.Join(write(t, dir, files{name: content}), name)}.Check()
		}
		testkit.Check(t, check(whole))
		for size := range whole {
			if check(whole[:size]) == nil {
				t.Errorf("%s passes with %d of %d bytes", name, size, len(whole))
			}
		}
		for range 1000 {
			damaged := slices.Clone(whole)
			for range 1 + random.IntN(4) {
				damaged[random.IntN(len(whole)-100)] = byte(random.Uint32())
			}
			if err := check(damaged); err != nil {
				wantError(t, err, name)
			}
		}
	}
}
