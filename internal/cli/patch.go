package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/patch"
	"club/internal/remedy"
)

func (a *app) patch() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patch",
		Short: "List and check engine patches, or apply them to a venv",
		Args:  unknownCommand,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.patchList(), a.patchCheck(), a.patchApply(), a.patchRevert())
	return cmd
}

func (a *app) patchList() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the patches: why each exists, and for which versions",
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			planner, err := a.planner()
			if err != nil {
				return err
			}
			all, broken := planner.Patches.All()
			a.ui.Patches(all, broken)
			return nil
		},
	}
}

func (a *app) patchCheck() *cobra.Command {
	var sitePackages, image string
	var applied bool
	cmd := &cobra.Command{
		Use:   "check [VARIANT|PATCH...]",
		Short: "Say whether patches apply to a variant's image, any image, or a venv",
		Example: `  club patch check dual-agents
  club patch check --image vllm/vllm-openai:nightly
  club patch check --site-packages ~/venv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			standings, err := a.checkPatches(cmd.Context(), args, image, sitePackages)
			if err != nil {
				return err
			}
			if applied {
				patch.RequireApplied(standings)
			}
			a.ui.PatchStandings(standings)
			return failedUnless(patch.Sound(standings))
		},
	}
	addSitePackagesFlag(cmd, &sitePackages)
	cmd.Flags().StringVar(&image, "image", "", "check against this `image`")
	cmd.Flags().BoolVar(&applied, "applied", false, "fail unless they are in effect in the venv")
	cmd.MarkFlagsMutuallyExclusive("image", "site-packages")
	return cmd
}

func (a *app) checkPatches(ctx context.Context, args []string, image, sitePackages string) ([]patch.Standing, error) {
	planner, err := a.planner()
	if err != nil {
		return nil, err
	}
	wanted, err := planner.PatchesNamed(ctx, args)
	if err != nil {
		return nil, err
	}
	if sitePackages != "" {
		venv, err := patch.OpenVenv(sitePackages)
		if err != nil {
			return nil, err
		}
		return venv.Check(planner.Patches, wanted.Names), nil
	}
	switch {
	case image != "":
		wanted.Image = image
	case wanted.Image == "":
		return nil, remedy.Attach(errors.New("there is nothing to check against"),
			"name a variant, or give --image or --site-packages")
	case len(wanted.Names) == 0:
		return []patch.Standing{}, nil
	}
	client, err := docker.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return planner.CheckPatches(ctx, client, wanted, a.ui.Report)
}

func (a *app) patchApply() *cobra.Command {
	var allow []string
	cmd := a.venvCommand(&cobra.Command{
		Use:   "apply [VARIANT|PATCH...] --site-packages DIR",
		Short: "Apply patches to vLLM in a venv, all or none; with no name, those applied before",
	}, func(venv *patch.Venv, catalog *patch.Catalog, names []string) (patch.Change, error) {
		return venv.Apply(catalog, names, launch.Request{Allow: allow}.Allows(launch.RulePatchVersion))
	})
	cmd.Flags().StringSliceVar(&allow, "allow", nil,
		"with `patch-version`, apply to a version that a patch does not claim")
	return cmd
}

func (a *app) patchRevert() *cobra.Command {
	return a.venvCommand(&cobra.Command{
		Use:   "revert [VARIANT|PATCH...] --site-packages DIR",
		Short: "Take patches out of a venv; with no name, all of them",
	}, (*patch.Venv).Revert)
}

type venvChange func(*patch.Venv, *patch.Catalog, []string) (patch.Change, error)

func (a *app) venvCommand(cmd *cobra.Command, change venvChange) *cobra.Command {
	var sitePackages string
	addSitePackagesFlag(cmd, &sitePackages)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if sitePackages == "" {
			return remedy.Attach(errors.New("--site-packages is missing"),
				`for Docker, name the patches under "patches:" in a variant instead`)
		}
		planner, err := a.planner()
		if err != nil {
			return err
		}
		wanted, err := planner.PatchesNamed(cmd.Context(), args)
		if err != nil {
			return err
		}
		if len(args) > 0 && len(wanted.Names) == 0 {
			return remedy.Attach(errors.New("that variant has no patches"), "see them all with: club patch list")
		}
		venv, err := patch.OpenVenv(sitePackages)
		if err != nil {
			return err
		}
		a.signals.shield()
		made, err := change(venv, planner.Patches, wanted.Names)
		if err == nil {
			a.ui.PatchChange(made)
		}
		return err
	}
	return cmd
}

func addSitePackagesFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVar(dir, "site-packages", "", "the `folder` that holds the vllm package, or its venv")
}
