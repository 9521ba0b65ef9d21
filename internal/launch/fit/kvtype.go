package fit

import "math"

// kvType is a value of kv-cache-dtype.
type kvType struct {
	keyBits, valueBits float64
	// extra is the bytes of scales and norms beside one head's key and value.
	extra      float64
	turboQuant bool
}

var (
	kv32 = kvType{keyBits: 32, valueBits: 32}
	kv16 = kvType{keyBits: 16, valueBits: 16}
	kv8  = kvType{keyBits: 8, valueBits: 8}
)

var kvTypes = map[string]kvType{
	"auto": kv16, "float16": kv16, "bfloat16": kv16,
	"fp8": kv8, "fp8_e4m3": kv8, "fp8_e5m2": kv8, "fp8_inc": kv8,
	"fp8_per_token_head":  {8, 8, 8, false},
	"int8_per_token_head": {8, 8, 8, false},
	"int4_per_token_head": {4, 4, 8, false},
	"nvfp4":               {4.5, 4.5, 0, false},
	"turboquant_k8v4":     {8, 4, 4, true},
	"turboquant_4bit_nc":  {4, 4, 6, true},
	"turboquant_k3v4_nc":  {3, 4, 6, true},
	"turboquant_3bit_nc":  {3, 3, 6, true},
}

// compared are the types that every report shows, the most exact first.
var compared = []string{"auto", "fp8_e4m3", "turboquant_k8v4", "turboquant_4bit_nc", "turboquant_3bit_nc"}

// tokenBytes is what one token takes in one layer, on one of that many cards.
// A head is never split: cards beyond the heads hold copies.
func (t kvType) tokenBytes(a attention, cards float64) float64 {
	if a.latent {
		return a.headSize * t.keyBits / 8
	}
	slot := math.Ceil(a.headSize*t.keyBits/8) + math.Ceil(a.headSize*t.valueBits/8) + t.extra
	return slot * max(1, math.Floor(a.kvHeads/cards))
}
