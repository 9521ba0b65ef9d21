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
			reason := p.wary(when(!o.Runnable, "[%s]", o.Reason))
			parked := p.good(when(o.Parked, "[parked]"))
			about := join(" ", parked, text(o.Description), p.faint(when(tags != "", "(%s)", tags)), reason)
			rows = append(rows, row{mark, name, when(o.Port > 0, "%d", o.Port), about})
			if o.Model != "" {
				rows = append(rows, row{"", "", "", p.faint(abilities(o))})
			}
		}
		p.table(0, rows)
		p.line("\n%s runs on this rig. Start one with: club up VARIANT", p.good("✓"))
	})
}

func abilities(o launch.Offer) markup {
	return join(", ", text(o.Model), when(o.Task != variant.Chat, "%s", o.Task),
		when(o.Context > 0, "%s tokens", count(o.Context)), text(strings.Join(o.Features, ", ")))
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
		p.values(v.Values)
		p.measurements(v.Measured)
	})
}

// values lists the plain keys first, then each section with its own.
func (p *page) values(values []variant.Value) {
	const originColumn = 52
	sections, lines := []string{""}, map[string][]markup{}
	for _, value := range values {
		section, key, nested := strings.Cut(value.Key, ".")
		key = "  " + key
		if !nested {
			section, key = "", value.Key
		}
		origin := p.faint("# " + value.Origin)
		if value.Outside {
			origin = p.wary("# " + value.Origin)
		}
		if !slices.Contains(sections, section) {
			sections, lines[section] = append(sections, section), []markup{p.strong(section + ":")}
		}
		if key != "description" && key != "measured" {
			lines[section] = append(lines[section], pad(sprintf("%s: %s  ", key, value.Text), originColumn)+origin)
		}
	}
	for _, section := range sections {
		p.line("%s", join("\n", lines[section]...))
	}
}

func (p *page) measurements(all []variant.Measurement) {
	for _, m := range all {
		p.line("")
		credit := sprintf("Measured%s%s", when(m.By != "", " by %s", m.By), when(m.Rig != "", " on %s", m.Rig))
		p.hanging("", join(", ", credit, text(m.Engine), text(m.Note)))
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

// Rendered shows a file that has no JSON form of its own.
func (u *UI) Rendered(file []byte) {
	u.show(map[string]string{"file": string(file)}, func(p *page) { p.write(string(file)) })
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
