package weights

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
)

const (
	ggufMagic            = "GGUF"
	ggufAlignmentKey     = "general.alignment"
	ggufDefaultAlignment = 32
	maxGGUFHeader        = 256 << 20

	ggufUint32, ggufString, ggufArray = 4, 8, 9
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

// checkGGUF compares a file's size with where its header says the last tensor ends.
func checkGGUF(content *bufio.Reader, size int64) error {
	if magic, _ := content.Peek(len(ggufMagic)); string(magic) != ggufMagic {
		return errors.New("is not a GGUF file")
	}
	header := &ggufReader{content: content}
	header.skip(uint64(len(ggufMagic)))
	version := header.number(4)
	switch {
	case header.failed:
		return errHeaderCut
	case version < 2:
		return fmt.Errorf("has GGUF version %d, which no engine reads", version)
	case version > 3:
		return nil // a later layout is the engine's to judge
	}
	tensors, keys := header.number(8), header.number(8)
	alignment := header.readMetadata(keys)
	extent := header.readTensors(tensors)
	if header.failed || alignment == 0 || extent > maxFileSize {
		return errHeaderCut
	}
	dataStart := (header.position + alignment - 1) / alignment * alignment
	if want := int64(dataStart) + int64(extent); tensors > 0 && size < want {
		return cutShort(size, want)
	}
	return nil
}

// ggufReader reads a header. After a failure every read gives zero.
type ggufReader struct {
	content  *bufio.Reader
	position uint64
	failed   bool
}

func (r *ggufReader) readMetadata(keys uint64) (alignment uint64) {
	alignment = ggufDefaultAlignment
	for ; keys > 0 && !r.failed; keys-- {
		length := r.number(8)
		key, _ := r.content.Peek(len(ggufAlignmentKey))
		isAlignment := length == uint64(len(key)) && string(key) == ggufAlignmentKey
		r.skip(length)

		kind := r.number(4)
		switch {
		case isAlignment && kind == ggufUint32:
			alignment = r.number(4)
		case kind == ggufArray:
			r.skipValues(r.number(4), r.number(8))
		default:
			r.skipValues(kind, 1)
		}
	}
	return alignment
}

func (r *ggufReader) skipValues(kind, count uint64) {
	if kind == ggufString {
		for ; count > 0 && !r.failed; count-- {
			r.skip(r.number(8))
		}
		return
	}
	size, known := ggufValueSizes[kind]
	r.failed = r.failed || !known || count > maxGGUFHeader
	r.skip(size * count)
}

// readTensors returns where the data ends, as a float so that nonsense cannot overflow.
func (r *ggufReader) readTensors(tensors uint64) (extent float64) {
	for ; tensors > 0 && !r.failed; tensors-- {
		r.skip(r.number(8))
		elements := 1.0
		for dimensions := r.number(4); dimensions > 0 && !r.failed; dimensions-- {
			elements = min(elements*float64(r.number(8)), math.MaxUint64)
		}
		block, known := ggmlBlocks[r.number(4)]
		end := float64(r.number(8))
		if known { // of a newer type, only the start can be checked
			end += elements / block.elements * block.bytes
		}
		extent = max(extent, end)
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

// maxSafetensorsHeader is the format's own limit.
const maxSafetensorsHeader = 100_000_000

// checkSafetensors compares a file's size with where its header says the last tensor ends.
func checkSafetensors(content io.Reader, size int64) error {
	var length uint64
	if binary.Read(content, binary.LittleEndian, &length) != nil {
		return errHeaderCut
	}
	if length > maxSafetensorsHeader {
		return errors.New("is not a safetensors file")
	}
	var tensors map[string]struct {
		Offsets json.RawMessage `json:"data_offsets"`
	}
	if json.NewDecoder(io.LimitReader(content, int64(length))).Decode(&tensors) != nil {
		return errHeaderCut
	}
	delete(tensors, "__metadata__")

	var end int64
	for _, tensor := range tensors {
		var offsets [2]int64
		if json.Unmarshal(tensor.Offsets, &offsets) != nil || offsets[1] > maxFileSize {
			return errHeaderCut
		}
		end = max(end, offsets[1])
	}
	want := 8 + int64(length) + end
	switch {
	case size < want:
		return cutShort(size, want)
	case size > want:
		return fmt.Errorf("is too long: %d bytes where its header says %d", size, want)
	}
	return nil
}
