package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/compose"
	"club/internal/docker"
	"club/internal/engine/engines"
	"club/internal/launch/fit"
	"club/internal/patch"
	"club/internal/topology"
	"club/internal/variant"
)

// Parking is whether a variant that is replaced stays in host memory. The zero value is "not said".
type Parking string

// ParkOn leaves the way to club. The last two allow only the way that they name.
const (
	ParkOff        Parking = "off"
	ParkOn         Parking = "on"
	ParkSleep      Parking = "sleep"
	ParkCheckpoint Parking = "checkpoint"
)

const parkSetting = "PARK"

// ParseParking reads the value of --park or PARK.
func ParseParking(text string) (Parking, error) {
	switch word := Parking(strings.ToLower(text)); word {
	case ParkOn, "true", "yes", "1":
		return ParkOn, nil
	case ParkOff, "false", "no", "0":
		return ParkOff, nil
	case ParkSleep, ParkCheckpoint:
		return word, nil
	}
	return "", fmt.Errorf("must be on, off, sleep or checkpoint, not %.60q", text)
}

// Wanted reports whether anything is to be parked.
func (p Parking) Wanted() bool { return p != "" && p != ParkOff }

// Parking returns what was typed, or else the setting.
func (p *Planner) Parking(typed Parking) (Parking, error) {
	setting, found := p.Settings.Lookup(parkSetting)
	if typed != "" || !found {
		return typed, nil
	}
	parking, err := ParseParking(setting.Text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", setting.Origin(), err)
	}
	return parking, nil
}

// CannotSleep says what keeps a variant from being set up for its engine's sleep, or is nil.
func CannotSleep(v variant.Variant) error {
	eng := engines.Of(v)
	switch sleep := eng.Parking.Sleep; {
	case sleep == nil:
		return fmt.Errorf("%s has none", eng.Title)
	case v.GPUs.Count == 0:
		return errors.New("it uses no card")
	case !v.Args.Flag(sleep.Flag, true):
		return fmt.Errorf("its %s is off", sleep.Flag)
	case v.PatchSet != nil:
		return errors.New("its patch set may edit the files that sleep needs")
	case v.Compose["command"] != nil, v.Compose["network_mode"] != nil:
		return errors.New("it has a command or network mode of its own")
	}
	return nil
}

// sleepPatches returns the patches that set a variant up to sleep, or none if it is not to.
func (p *Planner) sleepPatches(v variant.Variant, typed Parking) ([]patch.Patch, error) {
	parking, err := p.Parking(typed)
	if parking != ParkOn && parking != ParkSleep || p.onHost || CannotSleep(v) != nil {
		return nil, err
	}
	eng := engines.Of(v)
	all, err := p.Patches.Select(append([]string{eng.Parking.Sleep.Patch}, eng.Parking.Sleep.Mends...))
	version, tagged := eng.Versions.Of(v.Image)
	if err != nil || all[0].Suits(version) != nil {
		return nil, err
	}
	// A tag such as "nightly" is taken for a release that needs no mending.
	unneeded := func(mend patch.Patch) bool { return !tagged || mend.Suits(version) != nil }
	return append(all[:1], slices.DeleteFunc(all[1:], unneeded)...), nil
}

func (l *Launch) configureSleep() {
	sleep := l.Engine().Parking.Sleep
	l.Setup.Args[sleep.Flag] = true
	l.Setup.Reasons["--"+sleep.Flag] = "lets club park it"
	for name, value := range sleep.Env {
		if _, chosen := l.Setup.Env[name]; !chosen {
			l.Setup.Env[name], l.Setup.Reasons[name] = value, "parking may change the container's address"
		}
	}
}

// SpecOf reads back the file that a container was made from, with its secrets left unfilled.
func SpecOf(ctx context.Context, file string) (docker.Spec, error) {
	project, err := compose.Reread(ctx, []byte(file))
	if err != nil {
		return docker.Spec{}, err
	}
	return docker.Translate(project, compose.Service)
}

// CUDAContext is about what an engine takes of a card before it looks at the free memory.
const CUDAContext = 300 * topology.MiB

// countSleepers adds to a report how many variants can sleep on the cards beside this one.
func countSleepers(report *fit.Report, v variant.Variant, parking Parking) {
	eng, card := engines.Of(v), report.Memory.Card
	traits, _ := eng.Traits(v) // the report needed them
	bySleep := parking == ParkSleep || parking == ParkOn && v.GPUs.Count > 1
	if !bySleep || CannotSleep(v) != nil || card == 0 {
		return
	}
	free := card - topology.Bytes(traits.Utilization*float64(card)) - CUDAContext
	left := eng.Parking.Sleep.Left
	report.Sleepers = &fit.Sleepers{Each: left, Room: int(max(0, free) / left)}
}
