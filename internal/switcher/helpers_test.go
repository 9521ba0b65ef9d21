package switcher

import (
	"encoding/json"
	"time"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/switcher/state"
	"club/internal/variant"
	"club/internal/verify"
)

const (
	port    = 8010
	imageID = "sha256:here"
)

var (
	usual  = Options{Drain: time.Minute}
	passed = state.Gate{Report: verify.Report{OK: true}}
)

// launchOf is a variant that needs no cards, and has all its downloads.
func launchOf(name string) *launch.Launch {
	v := variant.Variant{Name: name, Image: "engine:1", Bind: "127.0.0.1", Port: port}
	return &launch.Launch{
		Identity: launch.Identity{Format: 1, Variant: v, Request: launch.Request{Variant: name}},
		Spec:     docker.Spec{Name: "club-" + name, Restart: "unless-stopped"},
		Image:    docker.Image{ID: imageID},
	}
}

// serving is the container that a committed switch to a launch leaves.
func serving(l *launch.Launch) server {
	identity, _ := json.Marshal(l.Identity)
	labels := map[string]string{
		launch.SlotLabel: string(launch.DefaultSlot), launch.VariantLabel: l.Variant.Name,
		launch.IdentityLabel: string(identity), digestLabel: digest(l), trialLabel: l.Spec.Name + "-next-old",
	}
	listing := docker.Listing{ID: "id-" + l.Variant.Name, Name: l.Spec.Name, Labels: labels, Running: true}
	labels[fileLabel] = "services: {}"
	return identify(docker.Container{Listing: listing, ImageID: imageID, Restart: l.Spec.Restart})
}

func running(name string) server { return serving(launchOf(name)) }

func stopped(name string) server {
	c := running(name)
	c.Running = false
	return c
}

func parked(name string) server { return asParked(running(name)) }

func asParked(c server) server {
	c.Name, c.Running, c.Parked, c.Paused = c.Name+"-parked-abc234", false, true, true
	return c
}

func foreign(name string) server {
	listing := docker.Listing{ID: "id-" + name, Name: name, Running: true}
	return identify(docker.Container{Listing: listing, Restart: "always"})
}

// slotWith holds committed containers.
func slotWith(containers ...server) slotContents {
	slot := slotContents{name: launch.DefaultSlot}.adopting(containers)
	for _, c := range containers {
		slot.machine = append(slot.machine, c.Listing)
	}
	return slot
}

// cutOff is a slot in which a switch from a died while c booted.
func cutOff() slotContents {
	trial := running("c")
	trial.Name = trial.Labels[trialLabel]
	slot := slotWith(stopped("a")).restoringTo(true)
	slot.trial, slot.machine = &trial, append(slot.machine, trial.Listing)
	return slot
}

func withLeftover(slot slotContents, name string) slotContents {
	slot.leftovers = []server{stopped(name)}
	return slot
}

func beside(slot slotContents, other server) slotContents {
	slot.machine = append(slot.machine, other.Listing)
	return slot
}

// factsOf has a free port, and a passed gate for each resident.
func factsOf(slot slotContents) facts {
	f := facts{slot: slot, gates: map[string]state.Gate{}, trialSuffix: "new"}
	f.ports = []portFacts{{Port: docker.Port{Bind: "127.0.0.1", Host: port}}}
	for _, c := range slot.residents {
		f.gates[c.ID] = passed
	}
	return f
}

func changed[T any](value T, change func(*T)) T {
	change(&value)
	return value
}
