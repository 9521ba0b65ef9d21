package fit_test

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"club/internal/engine/llamacpp"
	"club/internal/launch/fit"
	"club/internal/testkit"
	"club/internal/topology"
	"club/internal/weights"
)

// gguf is a small model with some keys changed.
func gguf(t *testing.T, architecture, changes string) weights.Description {
	t.Helper()
	var keys map[string]any
	testkit.Check(t, json.Unmarshal([]byte(`{"context_length":32768,"embedding_length":256,"block_count":12,
		"attention.head_count":4,"attention.head_count_kv":2`+changes+`}`), &keys))
	metadata := map[string]any{"general.architecture": architecture}
	for key, value := range keys {
		if pattern, ok := value.([]any); ok {
			var list []float64
			for _, item := range slices.Repeat(pattern, 4) {
				list = append(list, item.(float64))
			}
			value = list
		}
		metadata[architecture+"."+key] = value
	}
	return weights.Description{GGUF: &weights.GGUF{Metadata: metadata}}
}

func onLlamaCpp(t *testing.T, model fit.Model, settings string, cards ...topology.Bytes) fit.Report {
	t.Helper()
	q := question(model, "", settings)
	q.Variant.Engine = llamacpp.Engine.Name
	if cards != nil {
		q.Cards = cards
	}
	return predict(t, q)
}

func inMiB(b topology.Bytes) float64 { return float64(b) / float64(topology.MiB) }

// The figures are the KV and RS buffers, in MiB, that llama.cpp b9222 logged for files with these headers.
func TestCachesAreTheSizeThatLlamaCppLogged(t *testing.T) {
	const ssm = `,"ssm.conv_kernel":4,"ssm.inner_size":256,"ssm.state_size":64,"ssm.group_count":2`
	for _, test := range []struct {
		architecture, keys string
		shared, split      float64
	}{
		{"gemma3", `,"attention.sliding_window":1024`, 28.95, 47},
		{"gpt-oss", `,"attention.sliding_window":128`, 52.59, 100.5},
		{"gemma4", `,"attention.sliding_window":512,"attention.sliding_window_pattern":[1,1,0],
			"attention.head_count_kv":[2,2,1],"attention.key_length":128,"attention.value_length":128,
			"attention.key_length_swa":64,"attention.value_length_swa":64,"attention.shared_kv_layers":3`,
			29.48, 54},
		{"qwen35", ssm + `,"full_attention_interval":4`, 27.96, 49.23},
		{"nemotron_h", ssm + `,"attention.head_count_kv":[0,0,2],"feed_forward_length":[0,512,0]`, 35.09, 64.55},
	} {
		model := fit.Of(gguf(t, test.architecture, test.keys), "")
		for settings, want := range map[string]float64{
			"cache-type-k=q8_0 cache-type-v=q8_0": test.shared, "parallel=2": test.split,
		} {
			got := inMiB(onLlamaCpp(t, model, "ctx-size=32768 "+settings).Memory.Pool)
			if math.Abs(got-want) > 0.02 {
				t.Errorf("%s with %s: got %.2f, want %.2f", test.architecture, settings, got, want)
			}
		}
	}
}

func TestLatentAttentionKeepsNoValuesAsLlamaCppLogged(t *testing.T) {
	d := gguf(t, "deepseek2", `,"attention.head_count_kv":1,"attention.key_length":576,"attention.key_length_mla":192`)
	testkit.Equal(t, 432*topology.MiB, onLlamaCpp(t, fit.Of(d, ""), "ctx-size=32768 parallel=2").Memory.Pool)
}

func TestSmolLM2sCacheIsPaddedAsLlamaCppLogged(t *testing.T) {
	model := fit.Of(gguf(t, "llama",
		`,"block_count":30,"embedding_length":576,"attention.head_count":9,"attention.head_count_kv":3`), "")
	for settings, want := range map[string]float64{
		"ctx-size=8192 parallel=2":                                     180,
		"ctx-size=5000 parallel=3 cache-type-k=q8_0 cache-type-v=q8_0": 62.75,
		"ctx-size=65536 cache-type-k=q4_0 cache-type-v=q4_0":           405,
		"ctx-size=8192 cache-type-k=q5_1":                              123.75,
	} {
		if got := inMiB(onLlamaCpp(t, model, settings).Memory.Pool); math.Abs(got-want) > 0.01 {
			t.Errorf("%s: got %.2f, want %.2f", settings, got, want)
		}
	}
}

func TestWhichWeightsAreOnWhichCard(t *testing.T) {
	const m = 1 << 20
	d := gguf(t, "llama", `,"block_count":3`)
	d.Bytes, d.GGUF.Tensors = 1670*m, map[string]int64{
		"token_embd.weight": 1000 * m, "blk.0.attn_q.weight": 10 * m, "blk.0.ffn_up_exps.weight": 200 * m,
		"blk.1.attn_q.weight": 20 * m, "blk.1.ffn_up_exps.weight": 400 * m, "blk.2.attn_q.weight": 40 * m,
	}
	for _, test := range []struct {
		settings string
		cards    int
		want     float64
	}{
		{"", 1, 1670}, {"n-gpu-layers=2", 1, 1040}, {"n-gpu-layers=0", 1, 0},
		{"cpu-moe=true", 1, 1070}, {"n-cpu-moe=1", 1, 1470},
		{"", 2, 1040}, {"tensor-split=1,3", 2, 1460}, {"split-mode=none", 2, 1670},
	} {
		r := onLlamaCpp(t, fit.Of(d, ""), test.settings, slices.Repeat([]topology.Bytes{rtx3090}, test.cards)...)
		if got := inMiB(r.Memory.Weights); got != test.want {
			t.Errorf("%+v: got %.0f", test, got)
		}
	}
	testkit.Equal(t, fit.Unknown, onLlamaCpp(t, fit.Of(d, ""), "override-tensor=exps=CPU").Verdict)
}

func TestLlamaCppsOwnFitShortensTheContextAndThenSpills(t *testing.T) {
	model, _ := fit.Recorded(weights.Source{Repo: "unsloth/Qwen3.6-27B-MTP-GGUF", File: "Qwen3.6-27B-Q4_K_M.gguf"})
	if r := onLlamaCpp(t, model, ""); r.Verdict != fit.Fits || r.Context >= 131072 {
		t.Errorf("with no context set: %+v", r)
	}
	if r := onLlamaCpp(t, model, "ctx-size=262144"); r.Verdict != fit.No || !r.Doubtful {
		t.Errorf("with no layers set: %+v", r)
	}
	r := onLlamaCpp(t, model, "ctx-size=262144 n-gpu-layers=99")
	if r.Verdict != fit.No || r.Doubtful {
		t.Errorf("with both set: %+v", r)
	}
	testkit.Equal(t, fit.Fits, onLlamaCpp(t, model, "n-gpu-layers=99 "+strings.TrimPrefix(r.Shorter, "--set ")).Verdict)

	// A public log of this boot has 5,206 MiB of cache.
	logged := onLlamaCpp(t, model, "ctx-size=262144 n-gpu-layers=99 cache-type-k=q4_0 cache-type-v=q4_0")
	testkit.Equal(t, 5206, int(inMiB(logged.Memory.Pool)))
}

func TestNoHeaderGivesNonsense(t *testing.T) {
	changed := `,"feed_forward_length":1,"attention.key_length":64,"attention.sliding_window":8,"ssm.inner_size":8,
		"attention.sliding_window_pattern":2,"full_attention_interval":2,"nextn_predict_layers":1,"ssm.state_size":8`
	values := []any{0.0, 1.0, 7.0, -1.0, 0.5, 67108864.0, 1e300, math.NaN(), "x", []float64{}, []float64{-1, 3}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		d := gguf(t, "llama", changed)
		keys := slices.Sorted(maps.Keys(d.GGUF.Metadata))
		for range 2 {
			d.GGUF.Metadata[keys[random.IntN(len(keys))]] = values[random.IntN(len(values))]
		}
		r := onLlamaCpp(t, fit.Of(d, ""), "spec-type=draft-mtp")
		m := r.Memory
		if min(m.Weights, m.Overhead, m.Pool) < 0 || r.Verdict == fit.Fits && m.Overhead+m.Pool > m.Card {
			t.Fatalf("%v: %+v", d.GGUF.Metadata, r)
		}
	}
}
