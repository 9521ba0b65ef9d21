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
	otherFormat  = regexp.MustCompile(`(?i)\.(gguf|ggml|onnx|onnx_data|h5|msgpack|ot|tflite|ckpt|nemo)$`)
	forPeople    = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp|mp4|pdf)$|\.tfevents\.`)
	trainerState = regexp.MustCompile(`^(training_args|optimizer|scheduler|scaler|rng_state\w*)\.(bin|pt|pth)$`)
	essential    = regexp.MustCompile(`^(chat_template\.|modeling_|configuration_)|(config|\.index)\.json$`)
	vocabulary   = regexp.MustCompile(`^(tokenizer\.json|tekken\.json|vocab\.(json|txt)|[^/]*\.(model|tiktoken))$`)
)

// neededFiles picks what an engine loads from a folder that may hold the same
// weights in several formats. What it does not recognise, it keeps.
func neededFiles(names []string) []string {
	names = filter(names, func(name string) bool {
		return !isHidden(name) && !unusedFolder.MatchString(name) && !otherFormat.MatchString(name) &&
			!forPeople.MatchString(name) && !trainerState.MatchString(name)
	})
	if !slices.ContainsFunc(names, isShard) {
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

// isShard reports whether a file holds weights in the form that engines prefer.
func isShard(name string) bool { return isWeights(name) && !isPickle(name) && !isConsolidated(name) }

func isIndex(name string) bool {
	weights, found := strings.CutSuffix(name, indexSuffix)
	return found && isWeights(weights)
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
	return isWeights(name) || essential.MatchString(name)
}
