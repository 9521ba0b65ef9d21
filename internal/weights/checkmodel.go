package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const maxIndexSize = 128 << 20

// checkModel checks the files that a model's folder holds and those it should hold.
func (m mount) checkModel(bad faults) {
	present, err := filesIn(os.DirFS(m.hostFolder()))
	if err != nil {
		bad["."] = fmt.Errorf("cannot be read: %w", err)
		return
	}
	names := neededFiles(present)
	names = append(names, m.expected(names, bad)...)
	if !slices.ContainsFunc(names, isWeights) {
		const shards = "*.safetensors"
		bad[shards] = errMissing
		if ggufs := withExtension(present, ".gguf"); len(ggufs) > 0 {
			bad[shards] = fmt.Errorf("%w (for a GGUF, set model-file to one of %s)", errMissing, firstFew(ggufs))
		}
	}
	slices.Sort(names)
	m.checkFiles(slices.Compact(names), bad)
}

// expected returns the files that the Hub's listing, the index or the shards' own names call for.
func (m mount) expected(present []string, bad faults) []string {
	names := []string{configFile}
	listed := neededFiles(m.listed.names())
	// We would have fetched safetensors shards, but an engine is content with another whole set.
	hasOtherSet := slices.ContainsFunc(present, func(name string) bool { return isWeights(name) && !isShard(name) })
	names = append(names, filter(listed, func(name string) bool {
		return isEssential(name, listed) && (!hasOtherSet || !strings.Contains(name, ".safetensors"))
	})...)

	indexes := filter(present, isIndex)
	for _, index := range indexes {
		shards, err := m.shardsIn(index)
		if err != nil {
			bad[index] = err
		}
		names = append(names, shards...)
	}
	// An index outranks names: repositories do drop or add shards without renumbering.
	if first := slices.IndexFunc(present, isWeights); len(indexes) == 0 && len(listed) == 0 && first >= 0 {
		names = append(names, partsOf(present[first])...)
	}
	return names
}

func (m mount) shardsIn(index string) ([]string, error) {
	if err := m.checkFile(index); err != nil {
		return nil, err
	}
	file, err := m.Open(path.Join(m.folder, index))
	if err != nil {
		return nil, err
	}
	defer file.Close()

	var content struct {
		WeightMap map[string]string `json:"weight_map"`
	}
	if json.NewDecoder(io.LimitReader(file, maxIndexSize)).Decode(&content) != nil || len(content.WeightMap) == 0 {
		return nil, errors.New("is not a whole index of shards")
	}
	return slices.Compact(slices.Sorted(maps.Values(content.WeightMap))), nil
}
