package hubtest

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

// Model returns the files of a small model in two shards that passes weights' Check.
func Model() map[string][]byte {
	return map[string][]byte{
		"config.json":    []byte(`{"model_type": "llama"}`),
		"tokenizer.json": []byte(`{"version": "1.0"}`),
		"model.safetensors.index.json": []byte(
			`{"weight_map": {"a": "model-00001-of-00002.safetensors", "b": "model-00002-of-00002.safetensors"}}`),
		"model-00001-of-00002.safetensors": Safetensors(200_000),
		"model-00002-of-00002.safetensors": Safetensors(100_000),
	}
}

// Safetensors returns a well-formed file with one tensor of that many bytes.
func Safetensors(size int) []byte {
	const header = `{"__metadata__":{"format":"pt"},"a":{"dtype":"U8","shape":[%d],"data_offsets":[0,%[1]d]}}`
	return append(appendString(nil, fmt.Sprintf(header, size)), noise(size)...)
}

// GGUF returns a well-formed file with one tensor of that many bytes.
func GGUF(size int) []byte { return GGUFWith(nil, size) }

// GGUFWith is GGUF with metadata, whose values are strings, ints or lists of ints.
func GGUFWith(metadata map[string]any, size int) []byte {
	const version, uint32Value, stringValue, arrayValue, int8Tensor, alignment = 3, 4, 8, 9, 24, 32
	u32, u64 := binary.LittleEndian.AppendUint32, binary.LittleEndian.AppendUint64

	file := u64(u64(u32([]byte("GGUF"), version), 1), uint64(1+len(metadata))) // one tensor
	file = u64(u32(u32(appendString(file, "tokenizer.ggml.tokens"), arrayValue), stringValue), 2)
	file = appendString(appendString(file, "yes"), "no")
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		file = appendString(file, key)
		switch value := metadata[key].(type) {
		case string:
			file = appendString(u32(file, stringValue), value)
		case int:
			file = u32(u32(file, uint32Value), uint32(value))
		case []int:
			file = u64(u32(u32(file, arrayValue), uint32Value), uint64(len(value)))
			for _, item := range value {
				file = u32(file, uint32(item))
			}
		}
	}
	file = u64(u32(u64(u32(appendString(file, "a"), 1), uint64(size)), int8Tensor), 0)
	for len(file)%alignment != 0 {
		file = append(file, 0)
	}
	return append(file, noise(size)...)
}

func appendString(file []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint64(file, uint64(len(text))), text...)
}

// noise is the same for the same size, and differs along its length so that a misplaced byte shows.
func noise(size int) []byte {
	data := make([]byte, size)
	random := rand.New(rand.NewPCG(uint64(size), 0))
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return data
}
