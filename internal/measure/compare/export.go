package compare

import (
	"fmt"
	"slices"
	"strings"

	"club/internal/doctor/redact"
	"club/internal/doctor/report"
	"club/internal/remedy"
)

// Formats are what Export takes.
var Formats = []string{"markdown", "csv", "html"}

// Export returns the comparison as a file to pass on, without what private knows.
func (c Comparison) Export(format string, private redact.Redactor) ([]byte, error) {
	c = c.without(private)
	switch strings.ToLower(format) {
	case "markdown", "md":
		return c.markdown(), nil
	case "csv":
		return c.csv(), nil
	case "html":
		return c.html()
	}
	err := fmt.Errorf("there is no format %.40q", format)
	return nil, remedy.Attach(err, "use --format with %s", strings.Join(Formats, ", "))
}

func (c Comparison) without(private redact.Redactor) Comparison {
	public := func(text string) string { return private.Text(report.OneLine(text)) }
	c.Columns, c.Frontier, c.Warnings = slices.Clone(c.Columns), slices.Clone(c.Frontier), each(c.Warnings, public)
	for i := range c.Columns {
		column := &c.Columns[i]
		for _, text := range []*string{&column.Title, &column.Model, &column.Engine, &column.Rig} {
			*text = public(*text)
		}
		column.Notes, column.Settings = each(column.Notes, public), column.Settings.without(private)
	}
	for i, point := range c.Frontier {
		c.Frontier[i].Title = public(point.Title)
	}
	return c
}

func (s Settings) without(private redact.Redactor) Settings {
	for _, value := range s {
		// Only as a folder is a path taken out whole, spaces and all.
		if value != nil && strings.HasPrefix(*value, "/") {
			private = private.With(redact.Redactor{Folders: []string{*value}})
		}
	}
	public := Settings{}
	for key, value := range s {
		if value != nil {
			value = new(private.Text(report.OneLine(*value)))
		}
		public[private.Text(report.OneLine(key))] = value
	}
	return public
}

func each[From, To any](items []From, change func(From) To) []To {
	changed := make([]To, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
