//go:build vllm

package patches_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"club/internal/engine"
	"club/internal/testkit"
)

// reuse is the tokens that a prompt skips, and those that its cached attention blocks cover.
type reuse struct{ Hit, Attention int }

// Blocks hold 1,600 tokens, and the first prompt left state at every second one and at 17,600.
// A branch shares four blocks with it, a later branch five, and the next turn all twelve.
func judgeReuse(t *testing.T, release engine.Version, stock, patched json.RawMessage) {
	wantStock := map[string]reuse{
		"no drafter":   {6400, 6400},
		"branch":       {6400, 4800}, // The fault: state from the block that attention dropped.
		"later branch": {6400, 6400},
		"next turn":    {17600, 17600},
	}
	wantPatched := maps.Clone(wantStock)
	wantPatched["branch"] = reuse{3200, 3200}

	// From here vLLM bounds the state by the attention hit, and the patch keeps a further block's distance.
	if !release.Before(engine.Version{0, 26, 0}) {
		wantStock["branch"] = reuse{3200, 3200}
		wantPatched["later branch"] = reuse{3200, 3200}
		wantPatched["next turn"] = reuse{16000, 16000}
		wantStock["fine later branch"], wantPatched["fine later branch"] = reuse{6400, 6400}, reuse{3200, 3200}
		wantStock["fine next turn"], wantPatched["fine next turn"] = reuse{17600, 17600}, reuse{17600, 17600}
	}
	testkit.Equal(t, wantStock, decode[map[string]reuse](t, stock))
	testkit.Equal(t, wantPatched, decode[map[string]reuse](t, patched))
}

func judgeActivations(t *testing.T, _ engine.Version, stock, patched json.RawMessage) {
	const wide = "torch.bfloat16"
	want := map[string]string{"four bits": wide, "eight bits": wide, "ungrouped": wide, "switch off": wide}
	testkit.Equal(t, want, decode[map[string]string](t, stock))
	want["four bits"] = "torch.int8"
	testkit.Equal(t, want, decode[map[string]string](t, patched))
}

// loaded counts what became of one layer in Marlin.
type loaded struct {
	Misread int // scales that are negative, and that the kernel reads as unsigned
	Lowest  int // weights of -8 in a group with a negative scale
	Clamped int // those of them that dequantize to 7/8 of their value
	Changed int // all weights that dequantize to another value
	Refusal string
}

func judgeFold(t *testing.T, _ engine.Version, stock, patched json.RawMessage) {
	before, after := decode[map[string]loaded](t, stock), decode[map[string]loaded](t, patched)
	for layer, folded := range map[string]bool{
		"gptq": true, "several slices": true, "transposed": true, "act-order": true,
		"ungrouped": false, "16-bit activations": false,
	} {
		lowest := before[layer].Lowest
		if lowest == 0 || folded != (before[layer].Misread > 0) {
			t.Errorf("%s: should show the fault: %t, yet stock gave %+v", layer, folded, before[layer])
		}
		want := loaded{Lowest: lowest}
		if folded {
			want.Clamped, want.Changed = lowest, lowest
		}
		t.Run(layer, func(t *testing.T) { testkit.Equal(t, want, after[layer]) })
	}
	if refusal := after["asymmetric"].Refusal; !strings.Contains(refusal, "need symmetric weights") {
		t.Errorf("asymmetric weights got the refusal %q", refusal)
	}
}

func judgeSocket(t *testing.T, _ engine.Version, stock, patched json.RawMessage) {
	testkit.Equal(t, map[string]string{"routes": "[]", "socket": "none"}, decode[map[string]string](t, stock))
	testkit.Equal(t, map[string]string{
		"routes":           "[]",
		"sleep":            "ok [call.sleep(1)]",
		"another word":     "say sleep or wake []",
		"wake when awake":  "ok [call.is_sleeping()]",
		"wake when asleep": "ok [call.is_sleeping(), call.wake_up()]",
		"failure":          "out of memory [call.is_sleeping(), call.wake_up()]",
	}, decode[map[string]string](t, patched))
}

// woken is the KV cache and its scales after waking, or why that failed.
type woken struct {
	Cleared bool
	K, V    float64
	Error   string
}

func judgeWaking(t *testing.T, release engine.Version, stock, patched json.RawMessage) {
	reset, kept := woken{Cleared: true, K: 1, V: 1}, woken{Cleared: true, K: 0.5, V: 0.25}
	wantStock := map[string]woken{"plain": reset, "hybrid": reset}
	if release.Before(engine.Version{0, 27, 0}) {
		wantStock["hybrid"] = woken{Error: "'list' object has no attribute 'zero_'"}
	}
	testkit.Equal(t, wantStock, decode[map[string]woken](t, stock))
	testkit.Equal(t, map[string]woken{"plain": kept, "hybrid": kept}, decode[map[string]woken](t, patched))
}

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}
