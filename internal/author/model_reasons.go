package author

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"club/internal/engine"
	"club/internal/host"
	"club/internal/launch/fit"
	"club/internal/variant"
)

// Choice is one thing that was decided for a model.
type Choice struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Reason string `json:"reason"`
	// key is where the variant's file has it, or "".
	key string
}

// explain lists what was decided. Where the user chose otherwise, it says that.
func (p *project) explain(s setUp, launched variant.Variant) []Choice {
	format := "the model has a config.json, and is no GGUF"
	if p.model.GGUF != nil {
		format = "the model is a GGUF file"
	}
	choices := []Choice{
		{"engine", p.engine.Name, format, "engine"},
		{"file", p.quantization.File, p.whyFile(), "model-file"},
		{"image", s.advice.Image.Value, s.advice.Image.Reason, "image"},
		{"task", string(s.advice.Task.Value), s.advice.Task.Reason, "task"},
	}
	for _, flag := range s.advice.Flags {
		choices = append(choices, choiceOf("args.", flag))
	}
	for _, variable := range s.advice.Env {
		choices = append(choices, choiceOf("env.", variable))
	}
	choices = slices.Concat(choices, p.explainCards(s), p.explainSize(s))
	choices = slices.DeleteFunc(choices, func(c Choice) bool { return c.Reason == "" })
	for i, c := range choices {
		for _, value := range launched.Values {
			if value.Outside && value.Key == c.key {
				choices[i].Value, choices[i].Reason, choices[i].key = value.Text, "your choice, with "+value.Origin, ""
			}
		}
	}
	return choices
}

func (p *project) whyFile() string {
	switch {
	case p.quantization.File == "":
		return ""
	case p.Model.Quantization != "":
		return "the one that you named"
	case len(p.offered) == 1:
		return "the only one there"
	}
	return fmt.Sprintf("the usual choice; for another of the %d, add its label to the model's name, from :%s to :%s",
		len(p.offered), p.offered[0].Label, p.offered[len(p.offered)-1].Label)
}

func choiceOf(section string, c engine.Choice) Choice {
	value := "none"
	if c.Value != nil {
		value = variant.Text(c.Value)
	}
	return Choice{c.Name, value, c.Reason, section + c.Name}
}

func (p *project) explainCards(s setUp) []Choice {
	cards := Choice{Name: "cards", Value: strconv.Itoa(s.cards()), key: "gpus.count"}
	switch {
	case s.cards() == 0:
		cards.Reason = "there are none here, so it runs on the CPU"
	case p.Request.GPUs != "":
		cards.Reason = "your choice, with --gpus"
	case s.report.Verdict == fit.Unknown:
		cards.Reason = "a first try, since " + s.report.Reason
	case !s.fits():
		cards.Reason = "all that can help, though by the estimate it will not fit"
	default:
		cards.Reason = "the fewest that hold its " + host.FileSize(p.model.Bytes) + " of weights and a useful context"
	}
	if s.cards() < 2 || p.engine.Link == nil {
		return []Choice{cards}
	}
	nccl, allReduce := s.placement.NCCL, s.placement.AllReduce
	reason := fmt.Sprintf("%s=%s, and custom all-reduce is %s, as %s; this is looked at again at each start",
		nccl.Name, nccl.Value, allReduce.Mode, allReduce.Reason)
	return []Choice{cards, {Name: "link", Value: string(s.placement.Link), Reason: reason}}
}

func (p *project) explainSize(s setUp) []Choice {
	flags := p.engine.Models.Size(s.size)
	var choices []Choice
	if s.size.Context > 0 {
		choices = append(choices,
			Choice{"context", strconv.Itoa(s.size.Context), p.whyContext(s), keyOf(flags.Context)})
	}
	if s.isChat() {
		choices = append(choices,
			Choice{"KV cache", s.size.KVType, whyKVType(s), keyOf(flags.KVType)},
			Choice{"streams", strconv.Itoa(s.size.Streams), whyStreams(s), keyOf(flags.Streams)})
	}
	if len(flags.Memory) > 0 {
		const reason = "what it needs; left alone, the engine would take nearly all"
		share := fmt.Sprintf("%.0f%% of a card", 100*s.size.Share)
		if s.cards() == 0 {
			share = s.size.Pool.String() + " of cache"
		}
		choices = append(choices, Choice{"memory", share, reason, keyOf(flags.Memory)})
	}
	return choices
}

// keyOf picks the flag that gets the comment for them all: the first that has a value of its own.
func keyOf(flags variant.Args) string {
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if _, bare := flags[name].(bool); !bare {
			return "args." + name
		}
	}
	return ""
}

func (p *project) whyContext(s setUp) string {
	own := s.advice.Context
	switch {
	case !s.fits():
		return "as little as is of use"
	case s.closeCall:
		return "little fits, and it is a close call whether this does"
	case s.size.Context >= own:
		return "all that the model was made for"
	case s.size.Context == s.longest:
		return fmt.Sprintf("the model can take %d, which would need far more memory and time", own)
	case s.report.Verdict == fit.Unknown:
		return fmt.Sprintf("a cautious part of the model's %d, as there is no estimate of what fits", own)
	}
	reason := fmt.Sprintf("the most that fits with %s to spare, of the model's %d", s.margin, own)
	if s.cards() < len(p.rig.Cards) && p.Request.GPUs == "" {
		reason += "; more cards would hold more"
	}
	return reason
}

func whyKVType(s setUp) string {
	if s.size.KVType == s.advice.KVTypes[0] {
		return "the most exact"
	}
	return "it holds twice the context, at a small cost in accuracy"
}

func whyStreams(s setUp) string {
	switch {
	case s.cards() == 0:
		return "a CPU is slow with more"
	case s.report.Verdict == fit.Unknown || s.closeCall:
		return "a cautious number"
	}
	return fmt.Sprintf("so many requests can run at once, sharing an estimated %d tokens", s.report.PoolTokens)
}

// comments returns the reasons by key, for the file.
func comments(choices []Choice) map[string]string {
	byKey := map[string]string{}
	for _, c := range choices {
		if c.key != "" {
			byKey[c.key] = c.Reason
		}
	}
	return byKey
}

func cardsText(count int) string {
	switch count {
	case 0:
		return "the CPU"
	case 1:
		return "one card"
	}
	return fmt.Sprintf("%d cards", count)
}
