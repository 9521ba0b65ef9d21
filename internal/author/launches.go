package author

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/launch"
	"club/internal/topology"
	"club/internal/variant"
	"club/internal/variant/settings"
)

// checkLaunches plans the variant for each kind of rig that could run it, which
// checks its flags, patches, combinations and Compose keys.
func (r *review) checkLaunches(ctx context.Context, ref string) {
	r.planner.Settings = settings.Settings{}
	r.planner.Host = func(context.Context) launch.Host { return launch.Host{} }
	// The cards' size is only assumed, so not fitting is only a warning.
	request := launch.Request{
		Variant: ref, Overrides: variant.Overrides{GPUs: "all"}, Allow: []string{string(launch.RuleFit)},
	}
	for name, value := range r.Env {
		if variant.IsSecretReference(name, value) {
			request.Env = append(request.Env, name+"=any")
		}
	}
	need := launch.NeedOf(r.Variant, nil)
	need.Cards = nil

	var unfit error
	planned := false
	for _, example := range topology.Examples(need.Count, max(need.MinMemory, 24*topology.GiB)) {
		if _, err := topology.Place(example.Rig, need); err != nil {
			unfit = err
			continue
		}
		r.planner.Rig = func(context.Context) (topology.Rig, error) { return example.Rig, nil }
		l, err := r.planner.Plan(ctx, request)
		planned = true
		if err != nil {
			r.add(Error, "launch", err)
			continue
		}
		r.add(Error, "launch", l.Err())
		for _, warning := range l.Warnings {
			// WSL2's adjustments are made for every variant, and are no fault of this one.
			if !example.Rig.InWSL2() && !slices.Contains(l.Placement.Warnings, warning) {
				r.add(Warning, "launch", errors.New(strings.TrimSuffix(warning, " (allowed by --allow fit)")))
			}
		}
	}
	if !planned {
		r.advise(Error, "launch", fmt.Errorf("%s can run on no rig: %w", r.Name, unfit), `look at "gpus" in it`)
	}
}
