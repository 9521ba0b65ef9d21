package fit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"club/internal/launch/fit"
	"club/internal/testkit"
	"club/internal/weights"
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

func TestModelsBeyondTheTable(t *testing.T) {
	const shape = `"n_layer":32,"n_embd":4096,"n_head":32,"n_positions":8192,"vocab_size":50000,"limit":[0.0, Infinity]`
	for _, test := range []struct {
		config           string
		bytes            int64
		want             fit.Verdict
		doubtful, noPool bool
	}{
		{`{"model_type":"novel","is_encoder_decoder":false,` + shape + `}`, 8e9, fit.Fits, true, false},
		{`{"model_type":"outer","llm_config":{"model_type":"qwen2",` + shape + `}}`, 8e9, fit.Fits, false, false},
		{`{"model_type":"novel",` + shape + `}`, 23e9, fit.No, true, false},
		{`{"model_type":"novel",` + shape + `}`, 40e9, fit.No, false, false},
		{`{"model_type":"novel","conv_L_cache":3,` + shape + `}`, 8e9, fit.Unknown, false, false},
		{`not JSON`, 40e9, fit.No, false, false},
		{`{"model_type":"xlm-roberta",` + shape + `}`, 1e9, fit.Fits, true, true},
	} {
		model := fit.Of(weights.Description{Config: []byte(test.config), Bytes: test.bytes}, "")
		r := predict(t, question(model, "0.29.0", "max-num-seqs=1"))
		if r.Verdict != test.want || r.Doubtful != test.doubtful || r.NoPool != test.noPool {
			t.Errorf("%+v: got %+v", test, r)
		}
	}
}

func TestHeadsThatCardsCannotShareAreACertainNo(t *testing.T) {
	for _, heads := range []string{``, `"num_attention_heads":24`} {
		model := testkit.Must(fit.Read(configWith(t, heads), 8e9))(t)
		if r := predict(t, question(model, "0.29.0", "tensor-parallel-size=3")); r.Verdict != fit.No || !r.Certain {
			t.Errorf("%s: got %+v", heads, r)
		}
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
