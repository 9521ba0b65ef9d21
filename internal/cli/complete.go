package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"club/internal/engine/engines"
	"club/internal/launch"
	"club/internal/variant"
)

func (a *app) completeVariant(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return a.completeVariants(cmd, args, typed)
}

func (a *app) completeVariants(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	planner, err := a.planner()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	// The shell offers files when no name matches.
	return planner.Registry.Names(), cobra.ShellCompDirectiveDefault
}

// completeRequestFlags has the shell complete --set and --allow.
func (a *app) completeRequestFlags(cmd *cobra.Command) {
	// These fail only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("set", a.completeSet)
	_ = cmd.RegisterFlagCompletionFunc("allow", completeAllow)
}

func (a *app) completeSet(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	// Without a variant that resolves, the default engine's flags are offered.
	var v variant.Variant
	if planner, err := a.planner(); err == nil && len(args) > 0 {
		v, _ = planner.Registry.Resolve(args[0], planner.Settings, variant.Overrides{})
	}
	candidates := engines.Of(v).Flags.Closest(v.Image).Complete(typed)
	if strings.Contains(typed, "=") {
		return candidates, cobra.ShellCompDirectiveNoFileComp
	}
	return candidates, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func completeAllow(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	var candidates []string
	for _, rule := range launch.Rules() {
		if strings.HasPrefix(earlier+rule, typed) && !slices.Contains(strings.Split(earlier, ","), rule) {
			candidates = append(candidates, earlier+rule)
		}
	}
	return candidates, cobra.ShellCompDirectiveNoFileComp
}
