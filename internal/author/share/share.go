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
	before, err := page(c.builtIn)
	if err != nil {
		return Result{}, err
	}
	after, err := page(append(slices.Clip(c.builtIn), c.variant))
	if err != nil {
		return Result{}, err
	}
	changes := []change{{PagePath, before, after}, {path.Join("variants", c.variant.Name+".yaml"), "", string(c.file)}}
	patch, err := mailPatch(author, time.Now(), c.subject(), c.summary(), changes)
	if err != nil {
		return Result{}, err
	}

	run := o.LastGated(c.variant.Name)
	gate, proven := evidence(run, c.variant)
	gate = c.private.Text(gate)
	if run.Variant.Name == "" {
		run.Variant = c.variant
	}
	rig := o.Report(run, c.private)
	if !proven && len(run.Checks) > 0 {
		rig.Sections = append(rig.Sections, report.Section{Title: "What the gate shows of the shared file", Markdown: string(report.Escape(gate))})
	}
	files := []file{
		{changes[1].path, changes[1].after}, {changes[0].path, changes[0].after},
		{"report.md", rig.Markdown()}, {"pull-request.md", c.pullRequest(gate, rig)}, {c.variant.Name + ".patch", patch},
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

func (c contribution) subject() string { return "Add the variant " + c.variant.Name }

func (c contribution) summary() string {
	if c.variant.Extends == "" {
		return fmt.Sprintf("It has no parent. Its description: %s", report.OneLine(c.variant.Description))
	}
	return fmt.Sprintf("It extends %s. Its description: %s", c.variant.Extends, report.OneLine(c.variant.Description))
}

func (c contribution) pullRequest(gate string, rig report.Report) string {
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n\n%s\n\n**Gate:** %s\n", report.Escape(c.subject()), report.Escape(c.summary()), report.Escape(gate))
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
