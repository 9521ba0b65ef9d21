package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/launch"
	"club/internal/launch/fit"
	"club/internal/topology"
)

func (a *app) fit() *cobra.Command {
	var request launch.Request
	var all bool
	cmd := &cobra.Command{
		Use:   "fit [VARIANT|MODEL]",
		Short: "Predict whether a variant fits, and how much context it holds",
		Example: `  club fit dual
  club fit dual --set max-num-seqs=6 --set max-model-len=131072 --vram 24
  club fit --all`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if all && len(args) > 0 {
				return usageError(cmd, errors.New("name a variant or give --all, not both"))
			}
			if all {
				return a.fitAll(cmd.Context(), request)
			}
			planner, request, err := a.plannerFor(cmd.Context(), withVariant(request, args))
			if err != nil {
				return err
			}
			report, err := planner.Fit(cmd.Context(), request, a.card)
			if err := cmp.Or(err, cmd.Context().Err()); err != nil {
				return err
			}
			a.ui.Fit(report)
			return nil
		},
	}
	a.addRequestFlags(cmd, &request)
	cmd.Flags().Var((*vramFlag)(&a.card), "vram", "reckon with cards of this size in `GiB`, not with the rig's")
	cmd.Flags().BoolVar(&all, "all", false, "show every variant on one table")
	return cmd
}

func (a *app) fitAll(ctx context.Context, request launch.Request) error {
	planner, err := a.planner()
	if err != nil {
		return err
	}
	reports := planner.FitAll(ctx, request, a.card)
	if ctx.Err() == nil {
		a.ui.Fits(reports)
	}
	return ctx.Err()
}

// vramFlag is a card's usable memory. A whole number is the size on the box,
// of which the driver keeps some; one with a fraction is taken as it stands.
type vramFlag topology.Bytes

const largestCardGiB = 4096

func (f *vramFlag) Set(text string) error {
	gib, err := strconv.ParseFloat(strings.TrimRight(text, " GgIiBb"), 64)
	if inRange := gib >= 1 && gib <= largestCardGiB; err != nil || !inRange {
		return fmt.Errorf("must be one card's memory in GiB, from 1 to %d, such as 24", largestCardGiB)
	}
	size := topology.Bytes(gib * float64(topology.GiB))
	if gib == math.Trunc(gib) {
		size = fit.Usable(topology.Card{Memory: size})
	}
	*f = vramFlag(size)
	return nil
}

func (*vramFlag) String() string { return "" }
func (*vramFlag) Type() string   { return "GiB" }
