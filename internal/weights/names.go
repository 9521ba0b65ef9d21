package weights

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"club/internal/remedy"
)

const (
	maxFiles      = 50_000 // in a repository or a folder
	maxNamesShown = 8
)

var partPattern = regexp.MustCompile(`^(.*-)\d{5}(-of-(0\d{4})\.(?:gguf|safetensors|bin))$`)

// filesIn lists the files and links in a folder, without hidden ones such as .git.
func filesIn(folder fs.FS) ([]string, error) {
	var names []string
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case entry.IsDir() && (err != nil || isHidden(name)): // lost+found cannot be read
			return fs.SkipDir
		case len(names) == maxFiles:
			return fmt.Errorf("it holds more than %d files", maxFiles)
		case !entry.IsDir() && !isHidden(name):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func isHidden(name string) bool { return strings.Contains("/"+name, "/.") }

// filesCalled returns the file at that path, or else all files with its base name.
func filesCalled(file string, names []string) []string {
	if slices.Contains(names, file) {
		return []string{file}
	}
	return filter(names, func(name string) bool { return path.Base(name) == path.Base(file) })
}

// fileNotChosen explains why filesCalled did not find exactly one file.
func fileNotChosen(where, file string, names []string) error {
	if matches := filesCalled(file, names); len(matches) > 1 {
		return remedy.Attach(fmt.Errorf("%s has %d files called %q", where, len(matches), path.Base(file)),
			"name one of %s", firstFew(matches))
	}
	var bases []string
	for _, name := range names {
		bases = append(bases, path.Base(name))
	}
	err := fmt.Errorf("%s has no file %q%s", where, file, remedy.DidYouMean(path.Base(file), bases))
	if alike := withExtension(names, path.Ext(file)); len(alike) > 0 {
		return remedy.Attach(err, "name one of %s", firstFew(alike))
	}
	return remedy.Attach(err, "correct the file or the model in the variant")
}

// partsOf returns all parts of a file named like x-00001-of-00003.gguf, or else the file alone.
func partsOf(name string) []string {
	match := partPattern.FindStringSubmatch(name)
	if match == nil {
		return []string{name}
	}
	count, _ := strconv.Atoi(match[3])
	var parts []string
	for i := range count {
		parts = append(parts, fmt.Sprintf("%s%05d%s", match[1], i+1, match[2]))
	}
	if !slices.Contains(parts, name) { // some publishers count from zero
		return []string{name}
	}
	return parts
}

func withExtension(names []string, extension string) []string {
	return filter(names, func(name string) bool { return path.Ext(name) == extension })
}

func filter(names []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !keep(name) })
}

func firstFew(names []string) string {
	if more := len(names) - maxNamesShown; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamesShown], ", "), more)
	}
	return strings.Join(names, ", ")
}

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
