package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"club/internal/launch"
)

type clusterFlags struct{ replicas int }

func (f *clusterFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.replicas, "replicas", 1, "k8s: run this many servers")
}

func (a *app) renderCluster(context.Context, launch.Request, clusterFlags) ([]byte, error) {
	return nil, errors.New("--format k8s is not built yet")
}
