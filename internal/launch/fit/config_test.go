package fit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"club/internal/launch/fit"
)

func TestNoConfigGivesNonsense(t *testing.T) {
	keys := strings.Fields(`num_hidden_layers hidden_size intermediate_size vocab_size
		num_attention_heads num_key_value_heads max_position_embeddings head_dim sliding_window sliding_window_pattern
		full_attention_interval kv_lora_rank num_kv_shared_layers
		linear_num_value_heads linear_value_head_dim linear_key_head_dim mtp_num_hidden_layers
		num_experts_per_tok text_config vision_config`)
	values := strings.Fields(
		`0 1 2 3 7 128 4096 67108864 -1 0.5 1e300 null "x" [] {} {"depth":67108864,"hidden_size":67108864}`)
	random := rand.New(rand.NewPCG(1, 2))
	estimated := 0
	for range 3000 {
		var changes []string
		for range 1 + random.IntN(4) {
			changes = append(changes,
				fmt.Sprintf("%q:%s", keys[random.IntN(len(keys))], values[random.IntN(len(values))]))
		}
		model, err := fit.Read(configWith(t, strings.Join(changes, ",")), 8e9)
		if err != nil {
			continue
		}
		estimated++
		r := predict(t, question(model, "0.29.0", mtp(random.IntN(4))))
		m := r.Memory
		if r.PoolTokens < 0 || min(m.Weights, m.Overhead, m.Pool) < 0 || m.Pool > m.Card ||
			(r.Verdict == fit.No) != (r.PoolTokens < r.Context) {
			t.Fatalf("%v: %+v", changes, r)
		}
	}
	if estimated < 300 {
		t.Errorf("only %d configs were estimated", estimated)
	}
}

func BenchmarkPredict(b *testing.B) {
	model, _ := fit.BuiltIn(int4)
	q := question(model, "0.25.1", twoCards+mtp(3))
	for b.Loop() {
		if _, err := fit.Predict(q); err != nil {
			b.Fatal(err)
		}
	}
}
