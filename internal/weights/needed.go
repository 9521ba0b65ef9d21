package weights

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	configFile  = "config.json"
	indexSuffix = ".index.json"
)

var (
	unusedFolder = regexp.MustCompile(`^(onnx|openvino|coreml|metal|original|runs|logs|checkpoint-\d+)/`)
	unusedFile   = regexp.MustCompile(`(?i)\.(gguf|ggml|onnx|onnx_data|h5|msgpack|ot|tflite|ckpt|nemo|png|jpe?g|gif|webp|mp4|pdf)$|\.tfevents\.`)
	trainerState = regexp.MustCompile(`^(training_args|optimizer|scheduler|scaler|rng_state\w*)\.(bin|pt|pth)$`)
	vocabulary   = regexp.MustCompile(`^(tokenizer\.json|tekken\.json|vocab\.(json|txt)|[^/]*\.(model|tiktoken))$`)
)

// neededFiles picks what an engine loads from a folder that may hold the same
// weights in several formats. What it does not recognise, it keeps.
func neededFiles(names []string) []string {
	names = filter(names, func(name string) bool {
		return !isHidden(name) && !unusedFolder.MatchString(name) && !unusedFile.MatchString(name) && !trainerState.MatchString(name)
	})
	hasShards := slices.ContainsFunc(names, func(name string) bool {
		return isWeights(name) && !isPickle(name) && !isConsolidated(name)
	})
	if !hasShards {
		return names
	}
	return filter(names, func(name string) bool {
		return !isPickle(strings.TrimSuffix(name, indexSuffix)) && !isConsolidated(name)
	})
}

// isWeights reports whether an engine would find weights in a file: it looks only at the top level.
func isWeights(name string) bool {
	return path.Dir(name) == "." && (path.Ext(name) == ".safetensors" || isPickle(name))
}

func isPickle(name string) bool {
	return slices.Contains([]string{".bin", ".pt", ".pth"}, path.Ext(name))
}

// isConsolidated recognises the second copy of the weights in Mistral's repositories.
func isConsolidated(name string) bool { return strings.HasPrefix(name, "consolidated") }

func isVocabulary(name string) bool { return vocabulary.MatchString(name) }

// isEssential reports whether the lack of a listed file would break or change
// the model. Other programs rightly leave the rest out of a snapshot.
func isEssential(name string, all []string) bool {
	switch {
	case path.Dir(name) != ".":
		return false
	case isVocabulary(name) || name == "merges.txt":
		return name == "tokenizer.json" || !slices.Contains(all, "tokenizer.json")
	}
	return isWeights(name) || strings.HasSuffix(name, configFile) || strings.HasSuffix(name, indexSuffix) ||
		strings.HasPrefix(name, "chat_template.") || strings.HasPrefix(name, "modeling_") || strings.HasPrefix(name, "configuration_")
}
