package llamacpp

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"club/internal/engine"
	"club/internal/remedy"
	"club/internal/variant"
	"club/internal/weights"
)

const (
	cpuImage  = "ghcr.io/ggml-org/llama.cpp:server-b10108"
	cudaImage = "ghcr.io/ggml-org/llama.cpp:server-cuda-b10236"

	// rankPooling is the pooling_type of a reranker, in llama.h.
	rankPooling = 4
	// longestInput bounds what an embedder takes at once, since memory for a step grows with its square.
	longestInput = 8192
	maxContext   = 1 << 24
	// quantBlock is how many numbers q8_0 packs together. A head must hold whole blocks.
	quantBlock = 32
)

var models = engine.Models{GGUF: true, Advise: advise, Size: size}

func advise(b engine.Brief) (engine.Advice, error) {
	g := *b.Model.GGUF
	if err := checkKind(g); err != nil {
		return engine.Advice{}, err
	}
	task, err := taskOf(b)
	if err := cmp.Or(err, checkArchitecture(b)); err != nil {
		return engine.Advice{}, err
	}
	advice := engine.Advice{Task: task, Image: imageFor(b), KVTypes: []string{"f16"}}
	if context := g.Number("context_length"); context >= 1 && context <= maxContext {
		advice.Context = int(context)
	}
	if len(b.Cards) > 0 {
		advice.Flags = []engine.Choice{{Name: "n-gpu-layers", Value: "all", Reason: "the CPU is far slower"}}
	}
	if task.Value != variant.Chat {
		advice.Context = min(cmp.Or(advice.Context, longestInput), longestInput)
		advice.Flags = append(advice.Flags, poolingChoices(g, task.Value, advice.Context)...)
		return advice, nil
	}
	advice.Flags = append(advice.Flags, chatChoices(engine.Template(b.Model.Template))...)
	headSize := cmp.Or(g.Number("attention.key_length"), g.Number("embedding_length")/g.Number("attention.head_count"))
	if math.Mod(headSize, quantBlock) == 0 {
		advice.KVTypes = append(advice.KVTypes, "q8_0")
	}
	return advice, nil
}

// companions are the values of general.type for files that only go with a model.
var companions = map[string]string{
	"mmproj": "the part of a model that sees or hears", "adapter": "an adapter for a model",
	"imatrix": "a table for quantizing a model",
}

func checkKind(g weights.GGUF) error {
	parts, _ := g.Metadata["split.count"].(float64)
	kind := companions[g.Text("general.type")]
	switch {
	case g.Metadata == nil:
		return remedy.Attach(errors.New("the file has a newer version of GGUF than club can read"),
			"make a variant for it by hand, from the output of: club show llamacpp-single")
	case kind != "":
	case g.Architecture() == "clip":
		kind = companions["mmproj"]
	case len(g.Tensors) == 0 && parts <= 1: // the first of several parts may hold none
		kind = "a header without weights"
	default:
		return nil
	}
	return remedy.Attach(errors.New("the file is only "+kind), "name the model's own .gguf file, which is much larger")
}

//go:embed architectures.yaml
var architecturesFile string

var architectures = engine.ReadYAML[[]string](architecturesFile)

// checkArchitecture leaves an image of the user's own for them to vouch for.
func checkArchitecture(b engine.Brief) error {
	name := b.Model.GGUF.Architecture()
	if b.Image != "" || slices.Contains(architectures(), name) {
		return nil
	}
	newest, _, _ := strings.Cut(imageFor(b).Value, "-b")
	return remedy.Attach(fmt.Errorf("the architecture %.60q is too new for club's usual build of llama.cpp", name),
		"to try the newest build, add: --image %s", newest)
}

// otherArchitectures are those that llama.cpp loads, but its server cannot serve.
var otherArchitectures = []string{"t5", "dream", "llada", "llada-moe", "rnd1", "wavtokenizer-dec"}

func taskOf(b engine.Brief) (task engine.Reasoned[variant.Task], err error) {
	g := *b.Model.GGUF
	scores := g.Tensors["cls.weight"]+g.Tensors["cls.output.weight"] > 0
	labels, _ := g.Metadata[g.Architecture()+".classifier.output_labels"].(float64)
	switch {
	case g.Architecture() == "":
		return task, engine.OtherTask("names no architecture that club can read")
	case slices.Contains(otherArchitectures, g.Architecture()):
		return task, engine.OtherTask("is a " + g.Architecture() + ", which llama.cpp's server does not serve")
	case g.Number("pooling_type") == rankPooling, scores && labels <= 1:
		return engine.Because(variant.Rerank, "it gives one score to a question and a passage"), nil
	case scores:
		return task, engine.OtherTask(fmt.Sprintf("sorts texts into %.0f classes", labels))
	case taskInFlags(b.Args) != "":
		return engine.Because(taskInFlags(b.Args), "your flags say so"), nil
	case strings.Contains(b.Name()+strings.ToLower(g.Text("general.name")), "rerank"):
		return task, remedy.Attach(errors.New("this reranker was converted without the part that gives scores"),
			"look for a newer GGUF of it, or name its original repository")
	case g.Number("pooling_type") > 0 || isEncoder(g):
		return engine.Because(variant.Embed, "it turns a text into a vector"), nil
	case b.NamedEmbedder():
		return engine.Because(variant.Embed, "its name says that it makes embeddings"), nil
	case b.Model.Template+b.Args.Text("chat-template")+b.Args.Text("chat-template-file") == "":
		return task, engine.ErrBaseModel
	}
	return engine.Because(variant.Chat, "it writes text and has a chat template"), nil
}

func isEncoder(g weights.GGUF) bool { return g.Metadata[g.Architecture()+".attention.causal"] == 0.0 }

func imageFor(b engine.Brief) engine.Reasoned[string] {
	switch {
	case b.Image != "":
		return engine.Because(b.Image, "you chose it")
	case len(b.Cards) == 0:
		return engine.Because(cpuImage, "club's usual build of llama.cpp for the CPU")
	}
	return engine.Because(cudaImage, "club's usual build of llama.cpp for NVIDIA cards")
}

func poolingChoices(g weights.GGUF, task variant.Task, context int) []engine.Choice {
	tokens := json.Number(strconv.Itoa(context))
	choices := []engine.Choice{
		{Name: "ubatch-size", Value: tokens, Reason: "the longest text must fit in one step"},
		{Name: "batch-size", Value: tokens},
	}
	if task == variant.Embed && g.Number("pooling_type") == 0 {
		usual := "last"
		if isEncoder(g) {
			usual = "mean"
		}
		choices = append(choices, engine.Choice{
			Name: "pooling", Value: usual, Reason: "the file does not say how to make one vector; this is usual",
		})
	}
	return choices
}

// chatChoices names only what the gate is to prove. llama.cpp uses the template, and parts
// thinking from the answer, without being asked.
func chatChoices(template engine.Template) []engine.Choice {
	tools := engine.Choice{Name: "jinja", Reason: "the chat template never shows tools to the model"}
	if template.Reads("tools") {
		tools = engine.Choice{
			Name: "jinja", Value: true, Reason: "the chat template shows tools to the model",
			ProvedBy: "tools", Next: [][]string{{"jinja=null"}},
		}
	}
	reasoning := engine.Choice{Name: "reasoning-format", Reason: "nothing shows that the model thinks first"}
	if template.Thinks() {
		reasoning = engine.Choice{
			Name: "reasoning-format", Value: "deepseek", Reason: "the chat template lets the model think first",
			ProvedBy: "reasoning", Next: [][]string{{"reasoning-format=null"}},
		}
	}
	return []engine.Choice{tools, reasoning}
}

func size(s engine.Size) engine.SizeFlags {
	f := engine.SizeFlags{
		Context: engine.CountFlag("ctx-size", s.Context),
		Streams: engine.CountFlag("parallel", s.Streams),
	}
	if s.Streams > 1 {
		f.Streams["kv-unified"] = true
	}
	if s.KVType != "" && s.KVType != "f16" {
		f.KVType = variant.Args{"cache-type-k": s.KVType, "cache-type-v": s.KVType, "flash-attn": "on"}
	}
	return f
}
