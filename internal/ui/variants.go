package ui

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"club/internal/launch"
	"club/internal/variant"
)

// Variants shows the registry, marking what the rig can run.
func (u *UI) Variants(offers []launch.Offer) {
	u.show(offers, func(p *page) {
		rows := []row{append(row{""}, p.header("VARIANT", "PORT", "DESCRIPTION")...)}
		for _, o := range offers {
			mark, name := p.good("✓"), p.strong(o.Name)
			if !o.Runnable {
				mark, name = p.faint("✗"), text(o.Name)
			}
			tags := join(", ", when(o.Status != "stable", "%s", o.Status), when(!o.BuiltIn && o.Status != "", "yours"),
				when(len(o.Aliases) > 0, "also %s", strings.Join(o.Aliases, ", ")))
			about := join(" ", text(o.Description), p.faint(when(tags != "", "(%s)", tags)), p.wary(when(!o.Runnable, "[%s]", o.Reason)))
			rows = append(rows, row{mark, name, when(o.Port > 0, "%d", o.Port), about})
		}
		p.table(0, rows)
		p.line("\n%s runs on this rig. Start one with: club up VARIANT", p.good("✓"))
	})
}

// Variant shows every value of a variant and where it came from.
func (u *UI) Variant(v variant.Variant) {
	value := struct {
		variant.Variant
		Origins []variant.Value `json:"origins"`
	}{v, v.Values}
	u.show(value, func(p *page) {
		p.hanging(sprintf("%s  ", p.strong(v.Name)), text(v.Description))
		p.line("")
		rows := []row{p.header("KEY", "FROM", "VALUE")}
		for _, value := range v.Values {
			origin := p.faint(strings.TrimPrefix(value.Origin, "built-in "))
			if value.Outside {
				origin = p.wary(value.Origin)
			}
			if value.Key != "description" && value.Key != "measured" {
				rows = append(rows, row{text(value.Key), origin, text(value.Text)})
			}
		}
		p.table(0, rows)
		p.measurements(v.Measured)
	})
}

func (p *page) measurements(all []variant.Measurement) {
	for _, m := range all {
		p.line("")
		p.hanging("", join(", ", sprintf("Measured%s%s", when(m.By != "", " by %s", m.By), when(m.Rig != "", " on %s", m.Rig)), text(m.Engine), text(m.Note)))
		var figures []row
		for _, name := range slices.Sorted(maps.Keys(m.Figures)) {
			figures = append(figures, row{text(name), text(m.Figures[name])})
		}
		p.facts(figures...)
	}
}

// YAML shows a rendered file exactly as it is.
func (u *UI) YAML(file []byte) error {
	var value any
	if u.JSON {
		if err := yaml.Unmarshal(file, &value); err != nil {
			return err
		}
	}
	u.show(value, func(p *page) { p.write(string(file)) })
	return nil
}

// Pulled shows where a variant's downloads are.
func (u *UI) Pulled(pulled launch.Pulled) {
	u.show(pulled, func(p *page) {
		p.line("Fetched for %s:", p.strong(pulled.Variant))
		facts := []row{{"image", text(pulled.Image)}}
		for _, path := range pulled.Weights {
			facts = append(facts, row{"weights", text(path)})
		}
		p.facts(facts...)
	})
}
