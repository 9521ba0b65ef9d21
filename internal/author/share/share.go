// Package share turns a user's variant into a contribution: a folder that holds
// nothing private, and a patch for this repository. It sends nothing anywhere.
package share

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"club/internal/doctor/report"
	"club/internal/variant"
)

// Options say what to share, where, and as whom.
type Options struct {
	Variant string
	// Output is the folder, by default share-NAME.
	Output string
	Force  bool
	// Author is "Name <mail>", or "" for nobody.
	Author string
}

// Result is a contribution that has been written.
type Result struct {
	Name    string    `json:"name"`
	Folder  string    `json:"folder"`
	Files   []string  `json:"files"`
	Removed []Removal `json:"removed"`
	// Gate says how the gate went. Proven is whether it passed with these very settings.
	Gate   string `json:"gate"`
	Proven bool   `json:"proven"`
	// Problems are what the repository's CI would refuse.
	Problems []string `json:"problems"`
}

// Share writes the contribution of a variant. The observer has looked already.
func Share(ctx context.Context, o *report.Observer, options Options) (Result, error) {
	author, err := parseAuthor(options.Author)
	if err != nil {
		return Result{}, err
	}
	c, err := prepare(ctx, o, options.Variant)
	if err != nil {
		return Result{}, err
	}
	changes, err := c.changes()
	if err != nil {
		return Result{}, err
	}
	patch, err := mailPatch(author, time.Now(), c.subject(), c.summary(), changes)
	if err != nil {
		return Result{}, err
	}
	rig, gate, proven := c.report(o)
	files := []file{
		{changes[1].path, changes[1].after}, {changes[0].path, changes[0].after},
		{"report.md", rig.Markdown()}, {"pull-request.md", c.pullRequest(gate, rig)},
		{c.variant.Name + ".patch", patch},
	}
	result := Result{
		Name: c.variant.Name, Folder: cmp.Or(options.Output, "share-"+c.variant.Name),
		Removed: c.removed, Gate: gate, Proven: proven, Problems: c.problems,
	}
	for _, f := range files {
		result.Files = append(result.Files, f.path)
	}
	return result, writeFolder(result.Folder, files, c.sources, options.Force)
}

// changes returns what the repository gains: a row in the page of built-ins, and the variant's file.
func (c contribution) changes() ([]change, error) {
	before, errBefore := page(c.builtIn)
	after, errAfter := page(append(slices.Clip(c.builtIn), c.variant))
	added := change{path: path.Join("variants", c.variant.Name+".yaml"), after: string(c.file)}
	return []change{{PagePath, before, after}, added}, cmp.Or(errBefore, errAfter)
}

// report describes this rig, and says what its last gate shows of the shared file.
func (c contribution) report(o *report.Observer) (rig report.Report, gate string, proven bool) {
	run := o.LastGated(c.variant.Name)
	gate, proven = evidence(run, c.variant)
	gate = c.private.Text(gate)
	if run.Variant.Name == "" {
		run.Variant = c.variant
	}
	rig = o.Report(run, c.private)
	if !proven && len(run.Checks) > 0 {
		const title = "What the gate shows of the shared file"
		rig.Sections = append(rig.Sections, report.Section{Title: title, Markdown: string(report.Escape(gate))})
	}
	return rig, gate, proven
}

func (c contribution) subject() string { return "Add the variant " + c.variant.Name }

func (c contribution) summary() string {
	origin := "It has no parent"
	if c.variant.Extends != "" {
		origin = "It extends " + c.variant.Extends
	}
	return origin + ". Its description: " + report.OneLine(c.variant.Description)
}

func (c contribution) pullRequest(gate string, rig report.Report) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n%s\n\n**Gate:** %s\n",
		report.Escape(c.subject()), report.Escape(c.summary()), report.Escape(gate))
	if keys := differences(c.parent, c.variant); c.variant.Extends != "" && keys != nil {
		fmt.Fprintf(&text, "\n**Changes to its parent:** %s\n", report.Escape(list(keys)))
	}
	for _, section := range rig.Sections {
		fmt.Fprintf(&text, "\n%s", section)
	}
	return text.String()
}

func builtInVariants(registry *variant.Registry) ([]variant.Variant, error) {
	var all []variant.Variant
	for _, name := range registry.BuiltInNames() {
		v, err := registry.BuiltIn(name)
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}
