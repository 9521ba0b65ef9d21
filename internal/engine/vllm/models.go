package vllm

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"club/internal/engine"
	"club/internal/variant"
)

var models = engine.Models{Advise: advise, Size: size}

//go:embed models.yaml
var modelsFile string

// known is models.yaml, which explains its parts.
var known = engine.ReadYAML[struct {
	Families         []family
	Tools, Reasoning []parserRule
	EightBitKV       []struct {
		Types *regexp.Regexp
		From  float64
	} `yaml:"eight-bit-kv"`
}](modelsFile)

// family is a kind of model that needs more than its files say.
type family struct {
	When  condition
	Chats bool
	Flags []engine.Choice
}

// condition holds for a model that meets each part which is set.
type condition struct {
	Name, Architecture *regexp.Regexp
	Has                []string
	Reads              string
	OpensThought       bool `yaml:"opens-thought"`
	NoTemplate         bool `yaml:"no-template"`
}

func (c condition) holds(m model) bool {
	return (c.Name == nil || c.Name.MatchString(m.Name())) &&
		(c.Architecture == nil || c.Architecture.MatchString(m.architecture())) &&
		m.template.Has(c.Has...) &&
		(c.Reads == "" || m.template.Reads(c.Reads)) &&
		(!c.OpensThought || m.template.OpensThought()) &&
		(!c.NoTemplate || m.template == "")
}

// model is a brief with its files read.
type model struct {
	engine.Brief
	*config
	template engine.Template
	family   family
}

const overridesFlag = "hf-overrides"

// readModel sees the config as vLLM will, with the user's overrides or else the family's.
func readModel(b engine.Brief) (model, error) {
	m := model{Brief: b, config: &config{}, template: engine.Template(b.Model.Template)}
	if err := m.read(b.Model.Config); err != nil {
		return m, err
	}
	if i := slices.IndexFunc(known().Families, func(f family) bool { return f.When.holds(m) }); i >= 0 {
		m.family = known().Families[i]
	}
	overrides := b.Args.Object(overridesFlag)
	for _, flag := range m.family.Flags {
		if flag.Name == overridesFlag && overrides == nil {
			overrides, _ = flag.Value.(map[string]any)
		}
	}
	return m, m.read([]byte(variant.Text(overrides)))
}

func advise(b engine.Brief) (engine.Advice, error) {
	m, err := readModel(b)
	if err != nil {
		return engine.Advice{}, err
	}
	task, err := m.task()
	if err != nil {
		return engine.Advice{}, err
	}
	able, err := m.releases()
	if err != nil {
		return engine.Advice{}, err
	}
	advice := engine.Advice{Task: task, Flags: slices.Clone(m.family.Flags), KVTypes: []string{"auto"}}
	if task.Value == variant.Chat {
		tools, reasoning := m.parserRules(able)
		able = able.with(tools, reasoning)
		advice.Flags = slices.Concat(advice.Flags, toolChoices(m, tools, able[0]), reasoningChoices(reasoning, able[0]))
		if m.takesEightBitKV() {
			advice.KVTypes = append(advice.KVTypes, "fp8_e4m3")
		}
	}
	// An encoder's limit may be lowered by its tokenizer or its sentence_bert_config.json.
	if !encoder().MatchString(m.architecture()) && b.Model.Sidecars["sentence_bert_config.json"] == nil {
		advice.Context = m.longestContext()
	}
	advice.Image = m.image(able[0])
	advice.Env = []engine.Choice{{Name: "VLLM_NO_USAGE_STATS", Value: "1", Reason: "no reports go to its makers"}}
	if len(b.Cards) == 0 {
		m.adviseForCPU(&advice)
	}
	return advice, nil
}

func (m model) adviseForCPU(advice *engine.Advice) {
	if m.quantization() == "" {
		advice.Flags = append(advice.Flags,
			engine.Choice{Name: "dtype", Value: "float32", Reason: "most processors only emulate 16-bit numbers"})
	}
	advice.Flags = append(advice.Flags,
		engine.Choice{Name: "enforce-eager", Value: true, Reason: "compiling for the CPU would slow every start"})
	advice.Env = append(advice.Env,
		engine.Choice{Name: "TORCH_COMPILE_DISABLE", Value: "1", Reason: "vLLM would still compile its sampler"})
}

func (m model) takesEightBitKV() bool {
	s := m.text()
	headSize := cmp.Or(s.HeadSize, s.Hidden/max(1, s.Heads))
	if len(m.Cards) == 0 || !slices.Contains([]int{64, 128, 256}, headSize) { // FlashInfer has no others
		return false
	}
	for _, rule := range known().EightBitKV {
		if rule.Types.MatchString(cmp.Or(s.Type, m.Type)) && m.chip() >= rule.From {
			return true
		}
	}
	return false
}

func size(s engine.Size) engine.SizeFlags {
	f := engine.SizeFlags{
		Context: engine.CountFlag("max-model-len", s.Context),
		Streams: engine.CountFlag("max-num-seqs", s.Streams),
		Memory:  engine.CountFlag("kv-cache-memory-bytes", int(s.Pool)),
	}
	if s.KVType != "" && s.KVType != "auto" {
		f.KVType = variant.Args{"kv-cache-dtype": s.KVType}
	}
	if s.Share > 0 {
		f.Memory = variant.Args{utilizationFlag: json.Number(strconv.FormatFloat(s.Share, 'f', -1, 64))}
	}
	return f
}
