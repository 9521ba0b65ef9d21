package variant_test

import (
	"path/filepath"
	"testing"

	"club/internal/testkit"
	"club/internal/variant"
)

func TestAChildIsLaidOverItsParent(t *testing.T) {
	tests := map[string]struct {
		child string
		want  map[string]string
	}{
		"maps merge at every depth": {"args: {override-generation-config: {top_k: 40}}", map[string]string{
			"args.override-generation-config.top_k": "40",
			"args.override-generation-config.top_p": "0.95", "args.dtype": "float16"}},
		"null removes a key": {"args: {speculative-config: null}\nenv: {OMP_NUM_THREADS: ~}", map[string]string{
			"args.speculative-config.method": "", "env.OMP_NUM_THREADS": "", "env.NCCL_CUMEM_ENABLE": "0"}},
		"null removes a section":       {"args: null", map[string]string{"args.dtype": ""}},
		"null brings the default back": {"port: null", map[string]string{"port": "8000"}},
		"a commented-out section changes nothing": {"args:\n#  dtype: auto\nenv:\ncompose:\n  environment:\n",
			map[string]string{
				"args.dtype": "float16", "env.OMP_NUM_THREADS": "1"}},
		"lists replace": {"served-name: [a]", map[string]string{"served-name": `["a"]`}},
		"no- turns the parent's flag off": {"args: {no-trust-remote-code: true}", map[string]string{
			"args.trust-remote-code": "false", "args.no-trust-remote-code": ""}},
		"dotted names set one key each": {"args:\n  speculative-config.method: eagle\n  speculative-config.model: a/b",
			map[string]string{
				"args.speculative-config.method": "eagle", "args.speculative-config.model": "a/b",
				"args.speculative-config.num_speculative_tokens": "3"}},
		"another model drops the parent's folder": {"model: org/other", map[string]string{"model-dir": ""}},
		"the same model keeps it": {"model: Lorbus/Qwen3.6-27B-int4-AutoRound",
			map[string]string{"model-dir": "qwen3.6-27b-autoround-int4"}},
		"flags that mean a key": {"args: {port: 9000, served-model-name: x}", map[string]string{
			"port": "9000", "served-name": `["x"]`, "args.port": ""}},
		"Compose keys that mean a key": {
			"compose: {container_name: c, environment: [A=b], ports: ['10.0.0.2:9000:8000', '9100:9100']}",
			map[string]string{
				"container": "c", "env.A": "b", "env.OMP_NUM_THREADS": "1", "port": "9000",
				"bind": "10.0.0.2", "compose.ports": `["9100:9100"]`}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			wantValues(t, mine("extends: dual\n"+test.child).resolve(t, "mine"), test.want)
		})
	}
}

func TestWhatDescribesTheParentIsNotInherited(t *testing.T) {
	v := mine("extends: single-card").resolve(t, "mine")
	testkit.Equal(t, variant.Variant{Container: "club-mine", Status: "experimental"},
		variant.Variant{Container: v.Container, Status: v.Status,
			Description: v.Description, Aliases: v.Aliases, Measured: v.Measured})
}

func TestOneKeyOfAJSONTextCanBeOverridden(t *testing.T) {
	u := mine(`{extends: single-card, args: {hf-overrides: '{"a": 1.10, "b": 2}'}}`)
	u.flags.Set = []string{"hf-overrides.b=3"}
	testkit.Equal(t, `{"a":1.10,"b":3}`, u.resolve(t, "mine").Args.Text("hf-overrides"))
}

func TestResolvingLeavesTheRegistryAsItWas(t *testing.T) {
	registry, s, _ := mine("{extends: dual, args: {dtype: null, speculative-config: {method: x}}}").open(t)
	before, err := registry.Resolve("dual", s, variant.Overrides{})
	testkit.Check(t, err)
	for _, name := range []string{"mine", "dual"} {
		_, err = registry.Resolve(name, s, variant.Overrides{Set: []string{"max-num-seqs=9"}})
		testkit.Check(t, err)
	}
	after := testkit.Must(registry.Resolve("dual", s, variant.Overrides{}))(t)
	testkit.Equal(t, before, after)
}

func TestRelativePathsStartAtTheFileThatHoldsThem(t *testing.T) {
	t.Setenv("HOME", "/home/u")
	registry, s, dir := user{files: map[string]string{
		"variants/mine.yaml": "extends: ../shared/parent.yaml",
		"shared/parent.yaml": "extends: dual\nmodel: ./m\nfiles: {t: ./t.jinja}\n" +
			"compose: {volumes: ['./logs:/logs:ro', '~/x:/x', 'named:/n']}",
	}}.open(t)
	v := testkit.Must(registry.Resolve("mine", s, variant.Overrides{}))(t)
	shared := filepath.Join(dir, "shared")
	wantValues(t, v, map[string]string{
		"model": shared + "/m", "files.t.model": shared + "/t.jinja",
		"compose.volumes": `["` + shared + `/logs:/logs:ro","/home/u/x:/x","named:/n"]`,
	})
}
