package gateway

import (
	"context"
	"fmt"

	"club/internal/launch"
	"club/internal/remedy"
	"club/internal/switcher"
	"club/internal/switcher/state"
	"club/internal/topology"
)

// DockerSlot is a Slot of club's own.
type DockerSlot struct {
	*switcher.Switcher
	// NewPlanner reads the variants and settings as they are now.
	NewPlanner func() (*launch.Planner, error)
	Options    switcher.Options
	// Park is what was typed, which outranks the setting.
	Park launch.Parking
}

// Launch goes through the same transaction as "club switch".
func (s DockerSlot) Launch(ctx context.Context, variant string) error {
	planner, err := s.NewPlanner()
	if err != nil {
		return err
	}
	launcher := *s.Switcher
	launcher.Planner = planner
	// A risky variant's first launch is for someone at the terminal to allow.
	launcher.Confirm = func(context.Context, string) bool { return false }
	result, err := launcher.Switch(ctx, launch.Request{Variant: variant, Park: s.Park}, s.Options)
	if summary := result.Diagnosis.Summary; err != nil && summary != "" {
		return remedy.Attach(fmt.Errorf("%w. %s", err, summary), "%s", result.Diagnosis.Remedy)
	}
	return err
}

// Suspend frees the cards, by parking if the settings now say so.
func (s DockerSlot) Suspend(ctx context.Context) error {
	parking := s.Park
	if planner, err := s.NewPlanner(); err == nil { // a typo in the settings must not keep the cards taken
		parking, _ = planner.Parking(s.Park)
	}
	return s.Switcher.Suspend(ctx, parking)
}

// Wake brings back what Suspend parked or stopped.
func (s DockerSlot) Wake(ctx context.Context) error {
	_, err := s.Recover(ctx)
	return err
}

// Survey reads the rig and the registry. A broken driver shows in the offers.
func (s DockerSlot) Survey(ctx context.Context) (Survey, error) {
	planner, err := s.NewPlanner()
	if err != nil {
		return Survey{}, err
	}
	rig, rigErr := planner.Rig(ctx)
	planner.Rig = func(context.Context) (topology.Rig, error) { return rig, rigErr }
	offers, _ := planner.Survey(ctx)
	return Survey{Rig: rig, Offers: offers}, nil
}

// History returns the slot's newest switches.
func (s DockerSlot) History(limit int) (entries []state.Switch) {
	for entry := range s.State.Switches(s.Slot) {
		entries = append(entries, entry)
		if len(entries) == limit {
			break
		}
	}
	return entries
}
