package vllm

import (
	"cmp"
	_ "embed"
	"math"
	"regexp"
	"strconv"

	"club/internal/engine"
	"club/internal/topology"
	"club/internal/variant"
)

//go:embed rules.yaml
var rulesFile string

// A model is told by its config, or else by its name.
var (
	hybrid    = regexp.MustCompile(`(?i)"linear_attention"|"mamba|qwen3[._-]?(5|6|8)[-_"]|qwen3[._-]?next`)
	autoRound = regexp.MustCompile(`(?i)auto[-_]?round|^inc\b`)
)

// hybridsCacheFrom errs early: 0.27.1 caches a hybrid model's prefixes only if
// asked, and 0.29.0 unasked.
var hybridsCacheFrom = engine.Version{0, 28, 0}

// facts are what rules.yaml can ask about.
func facts(c engine.Case) map[string]string {
	v := c.Variant
	about := cmp.Or(c.ModelConfig, v.Model)
	isHybrid := hybrid.MatchString(about)
	cachesUnasked := !isHybrid || !c.Version.Known() || !c.Version.Before(hybridsCacheFrom)
	namedAutoRound := c.ModelConfig == "" && autoRound.MatchString(v.Args.Text("quantization"))
	f := map[string]string{
		"model":            v.Model,
		"hybrid":           yesOrNo(isHybrid),
		"autoround":        yesOrNo(autoRound.MatchString(about) || namedAutoRound),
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
		f["env."+name] = value
		if value == "" {
			f["empty."+name] = "yes"
		}
	}
	for _, name := range v.Patches {
		f["patch."+name] = "yes"
	}
	return f
}

func drafter(args variant.Args) string {
	if method := args.Object(speculativeConfig)["method"]; method != nil {
		return variant.Text(method)
	}
	return cmp.Or(args.Text("spec-method"), args.Text(speculativeConfig), args.Text("spec-model"))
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
