package cli

import (
	"context"

	"github.com/spf13/cobra"

	"club/internal/cli/version"
	"club/internal/export/kube"
	"club/internal/launch"
	"club/internal/topology"
)

// clusterFlags are those of "render --format k8s".
type clusterFlags struct{ kube.Options }

func (f *clusterFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.Replicas, "replicas", 1, "k8s: run this `number` of servers")
	flags.IntVar(&f.Nodes, "nodes", 1, "k8s: divide each server's cards among this `number` of machines")
	flags.StringVar(&f.ClubImage, "club-image", "club:"+version.String(),
		"k8s: the `image` that fetches the weights and runs the gate")
	flags.StringVar(&f.VolumeSize, "volume-size", "100Gi", "k8s: the `size` of the weights volume")
	flags.StringVar(&f.StorageClass, "storage-class", "", "k8s: the storage `class` of the weights volume")
	flags.StringVar(&f.Secret, "secret", "club", "k8s: the `name` of the Secret that holds HF_TOKEN and VLLM_API_KEY")
}

func (a *app) renderCluster(ctx context.Context, request launch.Request, f clusterFlags) error {
	planner, err := a.planner()
	if err != nil {
		return err
	}
	var node *topology.Rig
	if a.rigFile != "" {
		rig, err := planner.Rig(ctx)
		if err != nil {
			return err
		}
		node = &rig
	}
	l, err := f.Plan(ctx, planner, request, node)
	if err != nil {
		return err
	}
	if err := a.showFindings(l); err != nil {
		return err
	}
	a.ui.Rendered(l.File)
	return nil
}
