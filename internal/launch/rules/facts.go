package rules

import (
	"cmp"
	"math"
	"regexp"
	"strconv"

	"club/internal/engine"
	"club/internal/topology"
	"club/internal/variant"
)

// Case is a launch of vLLM.
type Case struct {
	// Variant has its final arguments and environment.
	Variant variant.Variant
	Version engine.Version
	Cards   []topology.Card
	// ModelConfig is the model's config.json, where it is on this machine.
	ModelConfig string
}

// facts are what rules can ask about. One that is absent is "".
type facts map[string]string

// A model is told by its config, or else by its name.
var (
	hybrid    = regexp.MustCompile(`(?i)"linear_attention"|"mamba|qwen3[._-]?(5|6|8)[-_"]|qwen3[._-]?next`)
	autoRound = regexp.MustCompile(`(?i)auto[-_]?round|^inc\b`)
)

// hybridsCacheFrom errs early: 0.27.1 caches a hybrid model's prefixes only if
// asked, and 0.29.0 unasked.
var hybridsCacheFrom = engine.Version{0, 28, 0}

func (c Case) facts() facts {
	v := c.Variant
	about := cmp.Or(c.ModelConfig, v.Model)
	isHybrid := hybrid.MatchString(about)
	cachesUnasked := !isHybrid || !c.Version.Known() || !c.Version.Before(hybridsCacheFrom)
	f := facts{
		"model":            v.Model,
		"hybrid":           yesOrNo(isHybrid),
		"autoround":        yesOrNo(autoRound.MatchString(about) || c.ModelConfig == "" && autoRound.MatchString(v.Args.Text("quantization"))),
		"prefix-cache":     yesOrNo(v.Args.Flag("enable-prefix-caching", cachesUnasked)),
		"async-scheduling": yesOrNo(v.Args.Flag("async-scheduling", true)),
		"drafter":          drafter(v.Args),
		"patch-set":        yesOrNo(v.PatchSet != nil),
		"cards":            strconv.Itoa(len(c.Cards)),
		"card-gib":         smallestCard(c.Cards),
	}
	for name := range v.Args {
		f["args."+name] = v.Args.Text(name)
	}
	for name, value := range v.Env {
		if f["env."+name] = value; value == "" {
			f["empty."+name] = "yes"
		}
	}
	for _, name := range v.Patches {
		f["patch."+name] = "yes"
	}
	return f
}

func drafter(args variant.Args) string {
	if method := args.Object("speculative-config")["method"]; method != nil {
		return variant.Text(method)
	}
	return cmp.Or(args.Text("spec-method"), args.Text("speculative-config"), args.Text("spec-model"))
}

func smallestCard(cards []topology.Card) string {
	smallest := math.Inf(1)
	for _, card := range cards {
		if card.Memory > 0 {
			smallest = min(smallest, float64(card.Memory)/float64(topology.GiB))
		}
	}
	if math.IsInf(smallest, 1) {
		return ""
	}
	return strconv.Itoa(int(math.Round(smallest)))
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
