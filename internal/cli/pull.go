package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/variant"
)

func (a *app) pull() *cobra.Command {
	var request launch.Request
	var image, weights bool
	cmd := &cobra.Command{
		Use:   "pull [VARIANT [--image IMAGE]]",
		Short: "Download a variant's image and weights ahead of time",
		// --image needs no value here, so an image after it comes as an argument.
		Args: func(cmd *cobra.Command, args []string) error {
			if image && len(args) == 2 {
				if !strings.ContainsAny(args[1], "/:") { // pull --image IMAGE VARIANT
					slices.Reverse(args)
				}
				args, request.Image = args[:1], args[1]
			}
			return arguments(0, 1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			planner, request, err := a.plannerFor(ctx, withVariant(request, args))
			if err != nil {
				return err
			}
			v, err := planner.Resolve(ctx, request)
			pulled := launch.Pulled{Variant: v.Name}
			if err == nil && (image || !weights) {
				pulled.Image, err = v.Image, a.pullImage(ctx, planner, v, request.Park)
			}
			if err == nil && (weights || !image) {
				pulled.Weights, err = planner.PullWeights(ctx, v, a.ui.Report)
			}
			if err == nil {
				a.ui.Pulled(pulled)
			}
			return err
		},
	}
	const usage = "only the image: the variant's, or the IMAGE that follows"
	cmd.Flags().VarPF(imageSwitch{&image, &request.Image}, "image", "", usage).NoOptDefVal = "true"
	a.addRequestFlags(cmd, &request)
	cmd.Flags().BoolVar(&weights, "weights", false, "only the weights, which needs no Docker")
	return cmd
}

func (a *app) pullImage(ctx context.Context, planner *launch.Planner, v variant.Variant, parking launch.Parking) error {
	client, err := docker.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := launch.FetchImage(ctx, client, v.Image, a.ui.Report); err != nil {
		return err
	}
	return planner.Local(client, a.ui.Report).PreparePatches(ctx, v, parking)
}
