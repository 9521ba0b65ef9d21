package ui

import (
	"context"
	"maps"
	"slices"

	"club/internal/doctor"
	"club/internal/host"
)

// Doctor shows what the doctor found.
func (u *UI) Doctor(report doctor.Report) {
	u.show(report, func(p *page) {
		for _, check := range report.Checks {
			p.verdict(check.Result, check.Name, check.Detail)
			p.nextStep(check.Remedy)
		}
	})
}

// ConfirmPrune lists what would be removed, and asks.
func (u *UI) ConfirmPrune(ctx context.Context, items []doctor.Leftover) bool {
	u.progress.settle(true)
	u.err.pruneItems(items)
	return u.Confirm(ctx, "Remove "+plural(len(items), "item")+"? A variant whose cache is gone boots slowly once.")
}

// Pruned shows what was removed.
func (u *UI) Pruned(removed []doctor.Leftover) {
	u.show(map[string]any{"removed": append([]doctor.Leftover{}, removed...)}, func(p *page) {
		var total int64
		for _, item := range removed {
			total += item.Bytes
		}
		if len(removed) == 0 {
			p.line("Nothing was removed.")
		} else {
			p.line("Removed %s, %s in all.", plural(len(removed), "item"), host.FileSize(total))
		}
	})
}

// Prunable shows what could be removed.
func (u *UI) Prunable(items []doctor.Leftover) {
	u.show(map[string]any{"unused": append([]doctor.Leftover{}, items...)}, func(p *page) {
		p.pruneItems(items)
		if len(items) == 0 {
			p.line("There is nothing to remove.")
		}
	})
}

func (p *page) pruneItems(items []doctor.Leftover) {
	var rows []row
	for _, item := range items {
		name := join(" ", text(item.Name), p.faint(when(item.For != "", "for %s", item.For)))
		rows = append(rows, row{text(item.Kind), text(host.FileSize(item.Bytes)), name})
	}
	p.table(2, rows)
}

// Folders shows paths by their names.
func (u *UI) Folders(folders map[string]string) {
	u.show(folders, func(p *page) {
		var rows []row
		for _, name := range slices.Sorted(maps.Keys(folders)) {
			rows = append(rows, row{text(name), text(folders[name])})
		}
		p.facts(rows...)
	})
}
