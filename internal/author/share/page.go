package share

import (
	"cmp"
	_ "embed"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"club/internal/doctor/report"
	"club/internal/engine"
	"club/internal/engine/engines"
	"club/internal/variant"
)

// PagePath is where the repository keeps the page of built-in variants.
const PagePath = "docs/built-in.md"

//go:embed page.md
var pageFrame string

// BuiltInPage returns that page for the variants in this binary.
func BuiltInPage() (string, error) {
	registry, dir, err := cleanRegistry()
	defer os.RemoveAll(dir)
	if err != nil {
		return "", err
	}
	all, err := builtInVariants(registry)
	if err != nil {
		return "", err
	}
	return page(all)
}

// page has one line a variant, so that a contribution adds a line and changes none.
func page(variants []variant.Variant) (string, error) {
	var rows []report.Row
	byName := func(a, b variant.Variant) int { return cmp.Compare(a.Name, b.Name) }
	for _, v := range slices.SortedFunc(slices.Values(variants), byName) {
		traits, err := engines.Of(v).Traits(v)
		if err != nil {
			return "", err
		}
		name, cards := "`"+v.Name+"`", strconv.Itoa(v.GPUs.Count)
		if len(v.Aliases) > 0 {
			name += " (`" + strings.Join(v.Aliases, "`, `") + "`)"
		}
		if v.GPUs.Link != "" {
			cards += ", NVLink"
		}
		rows = append(rows, report.Row{
			report.Markdown(name), report.Escape(v.Description), report.Escape(v.Status), report.Escape(cards),
			report.Escape(strconv.Itoa(v.Port)), grouped(traits.Context), grouped(traits.Streams),
			report.Escape(features(v, traits)), report.Escape(recorded(v.Measured)),
		})
	}
	header := report.Row{
		"Variant", "Description", "Status", "Cards", "Port", "Context", "Streams", "Features", "Recorded",
	}
	return strings.Replace(pageFrame, "{{table}}", report.Table(header, rows), 1), nil
}

func grouped(n int) report.Markdown {
	if n == 0 {
		return "default"
	}
	return report.Markdown(message.NewPrinter(language.English).Sprint(n))
}

func features(v variant.Variant, traits engine.Traits) string {
	var has []string
	if traits.Speculative {
		has = append(has, "drafter")
	}
	if traits.PrefixCache {
		has = append(has, "prefix cache")
	}
	if len(v.Patches) > 0 {
		has = append(has, "patched")
	}
	return list(has)
}

// recorded gives the speeds of each measurement, with its conditions.
func recorded(measured []variant.Measurement) string {
	var all []string
	for _, m := range measured {
		var speeds []string
		for _, name := range slices.Sorted(maps.Keys(m.Figures)) {
			if strings.Contains(name, "tps") {
				speeds = append(speeds, name+" "+m.Figures[name].String())
			}
		}
		if speeds != nil {
			conditions := slices.DeleteFunc([]string{m.Rig, m.Engine, m.Note}, func(s string) bool { return s == "" })
			all = append(all, list(speeds)+" ("+strings.Join(conditions, "; ")+")")
		}
	}
	return strings.Join(all, "; ")
}
