package weights

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

const (
	ggufMagic            = "GGUF"
	ggufAlignmentKey     = "general.alignment"
	ggufDefaultAlignment = 32

	maxGGUFHeader  = 256 << 20
	maxGGUFText    = 1 << 20
	maxGGUFEntries = 1 << 16
	maxGGUFList    = 1024 // enough for a value for each layer

	ggufInt8, ggufInt16, ggufInt32, ggufInt64       = 1, 3, 5, 11
	ggufFloat32, ggufFloat64, ggufString, ggufArray = 6, 12, 8, 9
)

// ggufValueSizes gives the bytes of each fixed-size metadata type.
var ggufValueSizes = map[uint64]uint64{0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}

// ggmlBlocks gives the block of each tensor type, by its number in ggml.h.
var ggmlBlocks = map[uint64]struct{ elements, bytes float64 }{
	0: {1, 4}, 1: {1, 2}, 2: {32, 18}, 3: {32, 20}, 6: {32, 22}, 7: {32, 24}, 8: {32, 34}, 9: {32, 36},
	10: {256, 84}, 11: {256, 110}, 12: {256, 144}, 13: {256, 176}, 14: {256, 210}, 15: {256, 292},
	16: {256, 66}, 17: {256, 74}, 18: {256, 98}, 19: {256, 50}, 20: {32, 18}, 21: {256, 110}, 22: {256, 82},
	23: {256, 136}, 24: {1, 1}, 25: {1, 2}, 26: {1, 4}, 27: {1, 8}, 28: {1, 8}, 29: {256, 56}, 30: {1, 2},
	34: {256, 54}, 35: {256, 66}, 39: {32, 17}, 40: {64, 36}, 41: {128, 18},
}

// GGUF is the header of such a file.
type GGUF struct {
	// Metadata holds each number and boolean as a float64, each text as a string, and each list
	// of numbers as a []float64. Of a list of texts, or a long list, it holds only the length.
	Metadata map[string]any
	// Tensors has the bytes of each. A model in several files lists only those of the first here.
	Tensors map[string]int64
	// size is where the last tensor ends.
	size int64
}

// Text returns a text of the metadata, or "".
func (g GGUF) Text(key string) string {
	text, _ := g.Metadata[key].(string)
	return text
}

// Architecture is llama.cpp's name for the kind of model.
func (g GGUF) Architecture() string { return g.Text("general.architecture") }

// Number returns one of the architecture's own numbers, such as context_length, or 0.
func (g GGUF) Number(key string) float64 {
	number, _ := g.Metadata[g.Architecture()+"."+key].(float64)
	return number
}

// checkGGUF compares a file's size with where its header says the last tensor ends.
func checkGGUF(content *bufio.Reader, size int64) error {
	header, err := readGGUF(content)
	if err == nil && size < header.size {
		return cutShort(size, header.size)
	}
	return err
}

// readGGUF reads up to the first tensor. Its errors are worded to follow the file's name.
func readGGUF(content *bufio.Reader) (GGUF, error) {
	if magic, _ := content.Peek(len(ggufMagic)); string(magic) != ggufMagic {
		return GGUF{}, errors.New("is not a GGUF file")
	}
	r := &ggufReader{content: content}
	r.skip(uint64(len(ggufMagic)))
	version := r.number(4)
	switch {
	case r.failed:
		return GGUF{}, errHeaderCut
	case version < 2:
		return GGUF{}, fmt.Errorf("has GGUF version %d, which no engine reads", version)
	case version > 3:
		return GGUF{}, nil // a later layout is the engine's to judge
	}
	tensors, keys := r.number(8), r.number(8)
	header := GGUF{Metadata: r.metadata(keys), Tensors: map[string]int64{}}
	extent := r.readTensors(tensors, header.Tensors)
	alignment, set := header.Metadata[ggufAlignmentKey].(float64)
	if !set {
		alignment = ggufDefaultAlignment
	}
	if sound := alignment >= 1 && alignment <= math.MaxUint32 && extent <= maxFileSize; r.failed || !sound {
		return GGUF{}, errHeaderCut
	}
	if tensors > 0 {
		header.size = int64(math.Ceil(float64(r.position)/alignment)*alignment + extent)
	}
	return header, nil
}

// ggufReader reads a header. After a failure every read gives zero.
type ggufReader struct {
	content  *bufio.Reader
	position uint64
	failed   bool
}

func (r *ggufReader) metadata(keys uint64) map[string]any {
	metadata := map[string]any{}
	r.failed = r.failed || keys > maxGGUFEntries
	for ; keys > 0 && !r.failed; keys-- {
		key := r.text()
		switch kind := r.number(4); kind {
		case ggufString:
			metadata[key] = r.text()
		case ggufArray:
			metadata[key] = r.list(r.number(4), r.number(8))
		default:
			metadata[key] = r.value(kind)
		}
	}
	return metadata
}

// list passes over the vocabulary, which is nearly all of a header.
func (r *ggufReader) list(kind, count uint64) any {
	size, known := ggufValueSizes[kind]
	switch {
	case kind == ggufString:
		for i := uint64(0); i < count && !r.failed; i++ {
			r.skip(r.number(8))
		}
	case !known || count > maxGGUFHeader:
		r.failed = true
	case count > maxGGUFList:
		r.skip(size * count)
	default:
		values := make([]float64, count)
		for i := range values {
			values[i] = r.value(kind)
		}
		return values
	}
	return float64(count)
}

func (r *ggufReader) value(kind uint64) float64 {
	size, known := ggufValueSizes[kind]
	r.failed = r.failed || !known
	bits := r.number(int(size))
	switch kind {
	case ggufFloat32:
		return float64(math.Float32frombits(uint32(bits)))
	case ggufFloat64:
		return math.Float64frombits(bits)
	case ggufInt8, ggufInt16, ggufInt32, ggufInt64:
		unused := 64 - 8*size
		return float64(int64(bits<<unused) >> unused)
	}
	return float64(bits)
}

// text passes over one that is too long to be a name or a chat template, such as a whole tokenizer.
func (r *ggufReader) text() string {
	length := r.number(8)
	if length > maxGGUFText {
		r.skip(length)
		return ""
	}
	text := make([]byte, length)
	_, err := io.ReadFull(r.content, text)
	r.position += length
	r.failed = r.failed || err != nil || r.position > maxGGUFHeader
	return string(text)
}

// readTensors returns where the data ends, as a float so that nonsense cannot overflow.
func (r *ggufReader) readTensors(tensors uint64, sizes map[string]int64) (extent float64) {
	r.failed = r.failed || tensors > maxGGUFEntries
	for ; tensors > 0 && !r.failed; tensors-- {
		name, elements, size := r.text(), 1.0, 0.0
		for dimensions := r.number(4); dimensions > 0 && !r.failed; dimensions-- {
			elements = min(elements*float64(r.number(8)), math.MaxUint64)
		}
		if block, known := ggmlBlocks[r.number(4)]; known { // of a newer type, only the start can be checked
			size = elements / block.elements * block.bytes
		}
		sizes[name], extent = int64(min(size, maxFileSize)), max(extent, float64(r.number(8))+size)
	}
	return extent
}

func (r *ggufReader) number(width int) uint64 {
	var padded [8]byte
	raw, _ := r.content.Peek(width)
	copy(padded[:], raw)
	r.skip(uint64(width))
	if r.failed {
		return 0
	}
	return binary.LittleEndian.Uint64(padded[:])
}

func (r *ggufReader) skip(bytes uint64) {
	if r.failed || bytes > maxGGUFHeader-r.position {
		r.failed = true
		return
	}
	_, err := r.content.Discard(int(bytes))
	r.position += bytes
	r.failed = err != nil
}
