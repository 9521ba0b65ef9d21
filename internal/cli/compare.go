package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/doctor/redact"
	"club/internal/doctor/report"
	"club/internal/host"
	"club/internal/measure/compare"
	"club/internal/measure/results"
	"club/internal/remedy"
)

func (a *app) compare() *cobra.Command {
	var format, output string
	var force bool
	cmd := &cobra.Command{
		Use:   "compare [RUN...]",
		Short: "Set benchmark runs side by side; with no argument, list them",
		Long: `Set benchmark runs side by side, against the first. A RUN is an ID, a label, a
variant's name for its newest run, or a file saved from "club bench --json".

Runs of "club bench --streams 1,8" also show speed for one user against total
speed, and which of them no other beats in both. The HTML page draws that.`,
		Example: `  club compare dual dual-turbo
  club compare 3 7 --format markdown
  club compare 3 7 --output runs.html`,
		ValidArgsFunction: a.completeVariants,
		RunE: func(_ *cobra.Command, refs []string) error {
			state, err := a.store()
			if err != nil {
				return err
			}
			store := results.In(state.Dir)
			exports := format != "" || output != ""
			if len(refs) == 0 && exports {
				return nothingToExport(store)
			}
			if len(refs) == 0 {
				a.ui.StoredRuns(store.All())
				return nil
			}
			runs, problems := make([]results.Run, len(refs)), make([]error, len(refs))
			for i, ref := range refs {
				runs[i], problems[i] = store.Find(ref)
			}
			if err := errors.Join(problems...); err != nil {
				return err
			}
			if !exports {
				a.ui.Comparison(compare.Runs(runs))
				return nil
			}
			format = cmp.Or(format, strings.TrimPrefix(filepath.Ext(output), "."))
			return a.export(compare.Runs(runs), format, output, force)
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "write it as `markdown|csv|html`")
	cmd.Flags().StringVar(&output, "output", "", "write to this `file`, whose ending gives the format")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	return cmd
}

func nothingToExport(store results.Store) error {
	runs, _ := store.All() // a damaged run cannot be written either
	if len(runs) == 0 {
		return remedy.Attach(errors.New("nothing was written, since no run is stored yet"),
			"measure one with: club bench")
	}
	return remedy.Attach(errors.New("nothing was written, since no run is named"),
		"add the IDs of the runs, such as %s; list them with: club compare", runs[0].ID)
}

func (a *app) export(comparison compare.Comparison, format, output string, force bool) error {
	file, err := comparison.Export(format, redact.Local())
	if err == nil && output != "" {
		err = report.CheckOutput(output, force)
		if err == nil {
			err = host.WriteFile(output, file, 0o644)
		}
	}
	if err == nil {
		a.ui.Export(file, output)
	}
	return err
}
