package author

import (
	"fmt"
	"strings"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/variant"
)

// Removed is what is left of a variant.
type Removed struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	KeptAs string `json:"kept_as"`
	// BuiltIn is whether the name now means a built-in variant.
	BuiltIn bool `json:"built_in"`
	// Weights is where its model lies, if that is on this machine.
	Weights string `json:"weights,omitempty"`
}

// Remove sets one of the user's variants aside. Without force, it must not be
// in use by another variant or by one of the containers.
func Remove(planner *launch.Planner, containers []docker.Listing, ref string, force bool) (Removed, error) {
	own, err := planner.Registry.Own(ref)
	if err == nil && !force {
		err = checkUnused(own, containers)
	}
	if err != nil {
		return Removed{}, err
	}
	removed := Removed{Name: own.Name, Path: own.Path, BuiltIn: own.HidesBuiltIn, Weights: weightsOf(planner, own)}
	removed.KeptAs, err = own.SetAside()
	return removed, err
}

func checkUnused(own variant.Own, containers []docker.Listing) error {
	const orForce = "to remove it regardless, add: --force"
	if len(own.Children) > 0 {
		return remedy.Attach(fmt.Errorf("%s is the parent of %s", own.Name, strings.Join(own.Children, ", ")),
			"remove what extends it first, or change that with: club edit NAME\n"+orForce)
	}
	for _, c := range containers {
		slot := launch.Slot(c.Labels[launch.SlotLabel])
		switch {
		case c.Labels[launch.VariantLabel] != own.Name:
		case c.Running:
			return remedy.Attach(fmt.Errorf("%s is running", own.Name),
				"stop it first with: %s\n"+orForce, slot.Command("down"))
		case c.Parked:
			return remedy.Attach(fmt.Errorf("%s is parked", own.Name),
				"remove it, and all else that is parked or runs there, with: %s\n"+orForce, slot.Command("down"))
		}
	}
	return nil
}

// weightsOf is "" for a broken variant too.
func weightsOf(planner *launch.Planner, own variant.Own) string {
	v, err := planner.Registry.Resolve(own.Name, planner.Settings, variant.Overrides{})
	if err != nil {
		return ""
	}
	all, _ := launch.WeightsOf(v, planner.Store) // what cannot be located is not present
	if !all[0].Present {
		return ""
	}
	return all[0].Root
}
