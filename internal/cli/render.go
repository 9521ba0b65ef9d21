package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"club/internal/export"
	"club/internal/launch"
	"club/internal/progress"
	"club/internal/remedy"
)

func (a *app) render() *cobra.Command {
	var request launch.Request
	var format, venv string
	var cluster clusterFlags
	cmd := &cobra.Command{
		Use:   "render [VARIANT]",
		Short: `Print what "club up" would start: for Compose, Kubernetes, systemd or a shell`,
		Example: `  club render dual > compose.yaml
  club render dual --rig rig.json
  club render dual --format systemd --venv ~/vllm
  club render dual --format k8s --replicas 2`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, request := cmd.Context(), withVariant(request, args)
			if err := checkFormatFlags(cmd, format); err != nil {
				return err
			}
			switch format {
			case "compose":
				return a.renderCompose(ctx, request)
			case "shell":
				return a.renderNative(ctx, request, venv, export.Shell)
			case "systemd":
				return a.renderNative(ctx, request, venv, export.Unit)
			case "k8s":
				return a.renderCluster(ctx, request, cluster)
			}
			return remedy.Attach(fmt.Errorf("there is no format %.40q", format),
				"choose compose, k8s, systemd or shell")
		},
	}
	a.addRequestFlags(cmd, &request)
	cmd.Flags().StringVar(&format, "format", "compose", "`compose|k8s|systemd|shell`")
	cmd.Flags().StringVar(&venv, "venv", "", "for systemd and shell: the `folder` that the engine is installed in")
	cluster.add(cmd)
	return cmd
}

// checkFormatFlags refuses a flag that the format would pass over.
func checkFormatFlags(cmd *cobra.Command, format string) error {
	cluster := []string{"k8s"}
	for flag, formats := range map[string][]string{
		"venv": {"shell", "systemd"}, "replicas": cluster, "nodes": cluster, "club-image": cluster,
		"volume-size": cluster, "storage-class": cluster, "secret": cluster,
	} {
		if cmd.Flags().Changed(flag) && !slices.Contains(formats, format) {
			return usageError(cmd, fmt.Errorf("--%s does not go with --format %.40s", flag, format))
		}
	}
	return nil
}

func (a *app) renderCompose(ctx context.Context, request launch.Request) error {
	planner, request, err := a.plannerFor(ctx, request)
	if err != nil {
		return err
	}
	l, err := planner.Plan(ctx, request)
	if err != nil {
		return err
	}
	a.warnOfUncheckedFlags(l.Variant)
	if err := a.showFindings(l); err != nil {
		return err
	}
	return a.ui.YAML(l.File)
}

// showFindings shows a launch's warnings, and returns its refusals.
func (a *app) showFindings(l *launch.Launch) error {
	for _, warning := range l.Warnings {
		a.ui.Report(progress.Warning(warning))
	}
	return l.Err()
}
