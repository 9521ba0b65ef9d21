package vllm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"club/internal/engine"
	"club/internal/engine/flags"
	"club/internal/remedy"
)

const (
	// oldestChip is the least compute capability that the official images are compiled for.
	oldestChip = 7.5
	// usualChip stands in where a rig does not say: that of an RTX 3090.
	usualChip = "8.6"

	useGGUF = "look for a copy with GGUF in its name, which llama.cpp runs"
	useAWQ  = "look for a copy with AWQ, GPTQ or GGUF in its name"
)

// releases are pinned builds, the oldest first.
type releases []flags.Build

// releases returns at least one that can run the model. For an image that is not pinned, which
// only the user can vouch for, the newest stands in.
func (m model) releases() (releases, error) {
	pinned := flagSource.Builds
	if m.Image != "" {
		chosen := flagSource.For(m.Image)
		i := slices.IndexFunc(pinned, func(b flags.Build) bool { return b.Catalog() == chosen })
		if i < 0 {
			return pinned[len(pinned)-1:], nil
		}
		pinned = pinned[i : i+1]
	}
	var able releases
	var telling error
	for _, build := range pinned {
		err := cmp.Or(m.checkArchitecture(build), m.checkCards(), m.checkQuantization(build), m.checkCode(build))
		switch {
		case err == nil:
			able = append(able, build)
		case telling == nil || !errors.Is(err, errUnknown) || errors.Is(telling, errUnknown):
			telling = err
		}
	}
	if able == nil {
		return nil, telling
	}
	return able, nil
}

// errUnknown says less than any other reason why a release cannot run a model.
var errUnknown = errors.New("does not know")

// heads are the endings that vLLM swaps to find a model's class: Qwen3Model is built from Qwen3ForCausalLM.
var heads = []string{"ForCausalLM", "ForConditionalGeneration", "ForSequenceClassification", "Model"}

func (m model) checkArchitecture(build flags.Build) error {
	if m.architecture() == "" {
		return remedy.Attach(errors.New("config.json names no architecture"), useGGUF)
	}
	names := slices.Clone(m.Architectures)
	for _, head := range heads {
		if stem, found := strings.CutSuffix(m.architecture(), head); found {
			for _, other := range heads {
				names = append(names, stem+other)
			}
		}
	}
	knows := func(name string) bool { return slices.Contains(build.Catalog().Loads.Architectures, name) }
	if slices.ContainsFunc(names, knows) || m.Args.Text("model-impl") == "transformers" {
		return nil
	}
	err := fmt.Errorf("%s %w the architecture %.60q", build.Catalog().Source, errUnknown, m.architecture())
	return remedy.Attach(err, "if a newer release does, add --image %s:vVERSION; or %s", m.repository(), useGGUF)
}

func (m model) checkCards() error {
	if len(m.Cards) > 0 && m.chip() < oldestChip {
		return remedy.Attach(errors.New("vLLM's images need an RTX 20 series card or a newer one"), useGGUF)
	}
	return nil
}

// cpuQuantizations are those that vLLM's manual lists for x86 processors.
var cpuQuantizations = []string{"awq", "gptq", "compressed-tensors"}

func (m model) checkQuantization(build flags.Build) error {
	method := m.quantization()
	leastChip, loads := build.Catalog().Loads.Quantizations[method]
	var err error
	switch {
	case method == "":
	case !loads:
		err = fmt.Errorf("%s %w weights in the format %.40q", build.Catalog().Source, errUnknown, method)
	case len(m.Cards) == 0 && !slices.Contains(cpuQuantizations, method):
		err = fmt.Errorf("vLLM runs %s weights only on a card", method)
	case len(m.Cards) > 0 && m.chip() < leastChip:
		err = fmt.Errorf("%s weights need cards of compute capability %.1f, not %.1f", method, leastChip, m.chip())
	case len(m.Cards) > 1 && method == "bitsandbytes" && m.Args.Text("pipeline-parallel-size") == "":
		err = errors.New("vLLM cannot split bitsandbytes weights among cards")
	}
	return remedy.Attach(err, useAWQ)
}

func (m model) checkCode(build flags.Build) error {
	builtIn := slices.Contains(build.Catalog().Loads.ModelTypes, m.Type)
	if builtIn || m.Code["AutoConfig"] == nil || m.Args.Flag("trust-remote-code", false) {
		return nil
	}
	return remedy.Attach(errors.New("the model loads only by running Python code that comes with it"),
		"that code could do anything inside the container; if you trust its authors, add --set trust-remote-code")
}

// chip is the compute capability of the oldest card.
func (m model) chip() float64 {
	var chips []float64
	for _, card := range m.Cards {
		chip, _ := strconv.ParseFloat(cmp.Or(card.ComputeCapability, usualChip), 64)
		chips = append(chips, chip)
	}
	return slices.Min(chips)
}

func (m model) repository() string {
	if len(m.Cards) == 0 {
		return repository + "-cpu"
	}
	return repository
}

func (m model) image(build flags.Build) engine.Reasoned[string] {
	image := m.repository() + ":v" + build.Version
	switch {
	case m.Image != "":
		return engine.Because(m.Image, "you chose it")
	case build.Version == flagSource.Builds[0].Version:
		return engine.Because(image, "club's usual release of vLLM knows this model")
	}
	return engine.Because(image, "club's older releases of vLLM lack something that this model needs")
}
