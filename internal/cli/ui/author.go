package ui

import (
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/charmbracelet/x/ansi"

	"club/internal/author"
	"club/internal/variant"
)

// Saved is a variant that was written, and what lint made of it.
type Saved struct {
	Name     string           `json:"name"`
	Path     string           `json:"path"`
	Findings []author.Finding `json:"findings"`
	// Choices are those made for a model. The file shows them too.
	Choices []author.Choice `json:"choices,omitempty"`
	// File is shown if it is given.
	File string `json:"-"`
}

// Saved shows where a variant was written, and what to do next.
func (u *UI) Saved(saved Saved) { u.show(saved, func(p *page) { p.saved(saved) }) }

func (p *page) saved(saved Saved) {
	p.line("Saved %s as %s", p.strong(saved.Name), saved.Path)
	if saved.File != "" {
		p.line("")
		for line := range strings.Lines(saved.File) {
			p.line("%s", strings.TrimRight("  "+line, " \n"))
		}
		p.line("")
	}
	p.findings(saved.Findings)
	if author.OK(saved.Findings) {
		p.nextStep("start it with: club up " + saved.Name)
	} else {
		p.nextStep("mend it with: club edit " + saved.Name)
	}
}

// Choices shows what was decided for a model, ahead of a command's result.
func (u *UI) Choices(draft author.Draft) {
	u.progress.settle(true)
	const longestValue = 60 // one may be a whole chat template
	p := u.err
	var rows []row
	for _, c := range draft.Choices {
		value := ansi.Truncate(clean(c.Value), longestValue, "…")
		rows = append(rows, row{p.faint(c.Name), sprintf("%s: %s", p.strong(value), c.Reason)})
	}
	p.table(2, rows)
}

// Removed shows what is left of a variant, and how to bring it back.
func (u *UI) Removed(removed author.Removed) {
	u.show(removed, func(p *page) {
		p.line("Removed %s.", p.strong(removed.Name))
		if removed.BuiltIn {
			p.line("The name means a built-in variant again.")
		}
		if removed.Weights != "" {
			p.line("Its weights stay in %s", removed.Weights)
		}
		p.nextStep("bring it back with: " + shellescape.QuoteCommand([]string{"mv", removed.KeptAs, removed.Path}))
	})
}

// Lint shows the findings for some variants.
func (u *UI) Lint(checked int, findings []author.Finding) {
	findings = append([]author.Finding{}, findings...) // a list in JSON, never null
	value := map[string]any{"ok": author.OK(findings), "checked": checked, "findings": findings}
	u.show(value, func(p *page) {
		p.findings(findings)
		tally := map[author.Severity]int{}
		for _, finding := range findings {
			tally[finding.Severity]++
		}
		p.line("Checked %s: %s, %s.", plural(checked, "variant"),
			plural(tally[author.Error], "error"), plural(tally[author.Warning], "warning"))
	})
}

func (p *page) findings(findings []author.Finding) {
	for i, f := range findings {
		if i == 0 || f.Variant != findings[i-1].Variant {
			p.line("%s", p.strong(f.Variant))
		}
		label := p.wary("warning: ")
		if f.Severity == author.Error {
			label = p.bad("error: ")
		}
		p.hanging("  "+label, sprintf("%s %s", f.Message, p.faint("["+f.Check+"]")))
		p.nextStep(f.Remedy)
	}
}

// Differences shows how two variants differ.
func (u *UI) Differences(a, b string, differences []variant.Difference) {
	u.show(map[string]any{"a": a, "b": b, "differences": differences}, func(p *page) {
		if len(differences) == 0 {
			p.line("%s and %s are the same.", a, b)
			return
		}
		p.line("%s\n%s", p.bad("--- "+a), p.good("+++ "+b))
		for _, d := range differences {
			if d.A != nil {
				p.line("%s", p.bad(sprintf("- %s: %s", d.Key, *d.A)))
			}
			if d.B != nil {
				p.line("%s", p.good(sprintf("+ %s: %s", d.Key, *d.B)))
			}
		}
	})
}
