package switcher

import (
	"context"
	"encoding/json"
	"slices"

	"club/internal/docker"
	"club/internal/launch"
	"club/internal/variant"
)

// The labels that a switch adds to those of the rendered file.
const (
	trialLabel    = variant.LabelPrefix + "trial"
	replacesLabel = variant.LabelPrefix + "replaces"
	digestLabel   = variant.LabelPrefix + "digest"
	fileLabel     = variant.LabelPrefix + "file"
)

// standing is how a container stood before a switch touched it.
type standing struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Restart string `json:"restart"`
	Running bool   `json:"running"`
}

// incumbent is a container that a switch replaces and a rollback puts back.
type incumbent struct {
	server
	before standing
}

func asItStands(c server) incumbent {
	return incumbent{c, standing{ID: c.ID, Name: c.Name, Restart: c.Restart, Running: c.Running && !c.Restarting}}
}

// scene is what Docker holds for a slot.
type scene struct {
	// everything lists all containers of the machine.
	everything []docker.Listing
	// incumbents start with the slot's own container, if it has one.
	incumbents []incumbent
	// trial is the container of a switch that is not committed, if any.
	trial *server
	// leftovers were replaced, and only wait to be removed.
	leftovers []server
}

func (c server) onTrial() bool { return c.Name == c.Labels[trialLabel] }

func (c server) replaces() []standing {
	var standings []standing
	_ = json.Unmarshal([]byte(c.Labels[replacesLabel]), &standings) // absent when Compose made the container
	return standings
}

func (s *Switcher) observe(ctx context.Context) (scene, error) {
	everything, err := s.Docker.List(ctx)
	if err != nil {
		return scene{}, err
	}
	own, err := s.inspectAll(ctx, everything, func(l docker.Listing) bool { return l.Labels[launch.SlotLabel] == string(s.Slot) })
	if err != nil || len(own) == 0 {
		return scene{everything: everything}, err
	}
	slices.SortStableFunc(own, func(a, b server) int { return b.Created.Compare(a.Created) })
	newest, replaced := own[0], own[0].replaces()
	adopted, err := s.inspectAll(ctx, everything, func(l docker.Listing) bool {
		return l.Labels[launch.SlotLabel] == "" && slices.ContainsFunc(replaced, func(r standing) bool { return r.ID == l.ID })
	})

	sc := scene{everything: everything}
	if newest.onTrial() {
		sc.trial = &newest
	} else {
		sc.incumbents, replaced = []incumbent{asItStands(newest)}, nil
	}
	for _, c := range slices.Concat(own[1:], adopted) {
		if i := slices.IndexFunc(replaced, func(r standing) bool { return r.ID == c.ID }); i >= 0 {
			sc.incumbents = append(sc.incumbents, incumbent{c, replaced[i]})
		} else {
			sc.leftovers = append(sc.leftovers, c)
		}
	}
	return sc, err
}

// inspectAll passes over a container that is removed while it looks.
func (s *Switcher) inspectAll(ctx context.Context, listings []docker.Listing, wanted func(docker.Listing) bool) ([]server, error) {
	var found []server
	for _, listing := range listings {
		if !wanted(listing) {
			continue
		}
		if c, err := s.inspect(ctx, listing.ID); err == nil {
			found = append(found, c)
		} else if !docker.IsNotFound(err) {
			return nil, err
		}
	}
	return found, nil
}

// current is the container that serves the slot, or did before the switch.
func (sc scene) current() (incumbent, bool) {
	for _, c := range sc.incumbents {
		if c.before.Running {
			return c, true
		}
	}
	if len(sc.incumbents) == 0 {
		return incumbent{}, false
	}
	return sc.incumbents[0], true
}

// debris is what an earlier switch left behind.
func (sc scene) debris() []server {
	if sc.trial == nil {
		return sc.leftovers
	}
	// The trial goes last: while it exists, the work is known to be unfinished.
	return append(slices.Clip(sc.leftovers), *sc.trial)
}

// leaving lists every container that a switch would stop.
func (sc scene) leaving() []server {
	var all []server
	for _, c := range sc.incumbents {
		all = append(all, c.server)
	}
	return append(all, sc.debris()...)
}

func (sc scene) isLeaving(id string) bool {
	return slices.ContainsFunc(sc.leaving(), func(c server) bool { return c.ID == id })
}
