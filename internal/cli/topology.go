package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"club/internal/topology"
)

func (a *app) topology() *cobra.Command {
	var cards, link string
	cmd := &cobra.Command{
		Use:   "topology",
		Short: "Draw the cards and their links, with the settings that follow",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			rig, err := a.rig(cmd.Context())
			if err != nil {
				return err
			}
			need := topology.Need{Count: min(len(rig.Cards), 2)}
			if cards != "" {
				need.Cards = strings.Split(cards, ",")
				need.Count = len(need.Cards)
			}
			need.Link, err = topology.ParseLinkMode(link)
			if err != nil {
				return err
			}
			placement, err := topology.Place(rig, need)
			if err == nil {
				a.ui.Topology(rig, placement)
			}
			return err
		},
	}
	a.addRigFlag(cmd)
	cmd.Flags().StringVar(&cards, "gpus", "", "show the settings for these `cards`, not for the best two")
	cmd.Flags().StringVar(&link, "link", "auto", "show the settings for this link: `auto|nvlink|p2p|pcie`")
	return cmd
}
