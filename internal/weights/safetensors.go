package weights

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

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
