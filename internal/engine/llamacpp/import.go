package llamacpp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/topology"
	"club/internal/variant"
)

const modelExtension = ".gguf"

var importing = engine.Import{
	CallAt:           callAt,
	Launched:         launched,
	ImageName:        regexp.MustCompile(`(?i)llama[._-]?(cpp|server)|ik[_-]llama|beellama`),
	TellingFlags:     []string{"-ngl", "--n-gpu-layers", "--ctx-size"},
	TellingVariables: []string{"LLAMA_ARG_MODEL", "LLAMA_ARG_HF_REPO"},
	ImageStartsIt: func(repository, image string) bool {
		return strings.HasSuffix(repository, "/llama.cpp") && strings.Contains(image, ":server")
	},
	ModelExtension: modelExtension,
	JoinedFlags:    []string{"override-tensor", "override-kv", "lora", "lora-scaled", "control-vector"},
	OnOffFlags:     []string{"flash-attn"},
	FlagOfVariable: flagOfVariable,
	DefaultBind:    "127.0.0.1",
	WorkDir:        "/app",
	CacheVariables: []string{"LLAMA_CACHE"},
	CountCards:     countCards,
	UndoPlace:      undoPlace,
}

func undoPlace(v, was variant.Variant, _ float64) {
	placed := engine.Setup{Args: variant.Args{}, Reasons: map[string]string{}}
	_ = place(&placed, was, topology.Placement{}) // which never fails
	for flag := range placed.Args {
		if was.Args[flag] == nil && v.Args.Text(flag) == placed.Args.Text(flag) {
			delete(v.Args, flag)
		}
	}
}

var programPath = regexp.MustCompile(`^(.*/)?llama-server(\.exe)?$|^(\.|/app)?/server$`)

func callAt(words []string, i int) *engine.Call {
	word, rest := words[i], words[i+1:]
	isFlagValue := i > 0 && strings.HasPrefix(words[i-1], "--") && words[i-1] != "--"
	if isFlagValue || !programPath.MatchString(word) {
		return nil
	}
	// A program that is only named "server" is told by its model.
	isModel := func(word string) bool { return strings.HasSuffix(word, modelExtension) }
	if !strings.Contains(word, "llama") && !slices.ContainsFunc(rest, isModel) {
		return nil
	}
	return &engine.Call{Wrapper: words[:i], Program: []string{word}, Args: rest}
}

// launched reads the arguments of the "full" image's launcher.
func launched(command []string) *engine.Call {
	if len(command) == 0 || command[0] != "--server" && command[0] != "-s" {
		return nil
	}
	return &engine.Call{Program: []string{programInImage}, Args: command[1:]}
}

// irregularVariables are not named after their flags.
var irregularVariables = map[string]string{
	"N_PARALLEL": "parallel", "BATCH": "batch-size", "UBATCH": "ubatch-size", "ENDPOINT_METRICS": "metrics",
}

func flagOfVariable(variable string) string {
	suffix, ok := strings.CutPrefix(variable, "LLAMA_ARG_")
	if !ok {
		return ""
	}
	return cmp.Or(irregularVariables[suffix], strings.ReplaceAll(strings.ToLower(suffix), "_", "-"))
}

func countCards(o engine.Original) (count int, assumed string) {
	split := strings.FieldsFunc(o.Args.Text("tensor-split"), func(r rune) bool { return r == ',' || r == '/' })
	switch {
	case !o.AskedForCards && (!o.OnHost || o.Args.Text("n-gpu-layers") == "0"):
		return 0, ""
	case o.Cards == 0 && o.Rendered != nil:
		return max(1, o.Rendered.GPUs.Count), ""
	case o.Cards+len(split) == 0:
		return 1, "llama.cpp could use every card, and now gets one: raise gpus.count if the model needs more"
	}
	return cmp.Or(o.Cards, len(split)), ""
}
