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
	resumesLabel  = variant.LabelPrefix + "resumes"
	digestLabel   = variant.LabelPrefix + "digest"
	fileLabel     = variant.LabelPrefix + "file"
)

// slotContents is what Docker holds for a slot.
type slotContents struct {
	name launch.Slot
	// machine lists the containers of all slots and all tools.
	machine []docker.Listing
	// residents start with the slot's own container, if it has one.
	residents []resident
	// trial is the container of a switch that is not committed, if any.
	trial *server
	// leftovers were replaced, and only wait to be removed.
	leftovers []server
	// setAside were parked by earlier switches. Some may have died since.
	setAside []server
}

// resident is a container that a switch replaces and a rollback puts back.
type resident struct {
	server
	before restorePoint
}

// restorePoint is how a container was before a switch touched it.
type restorePoint struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Restart string `json:"restart"`
	Running bool   `json:"running"`
}

func asResident(c server) resident {
	return resident{c, restorePoint{ID: c.ID, Name: c.Name, Restart: c.Restart, Running: c.Running && !c.Restarting}}
}

func (c server) onTrial() bool { return c.Name == c.Labels[trialLabel] }

// replaces returns the restore points in a container's label, by container ID.
func (c server) replaces() map[string]restorePoint {
	var points []restorePoint
	_ = json.Unmarshal([]byte(c.Labels[replacesLabel]), &points) // absent when Compose made the container
	byID := map[string]restorePoint{}
	for _, point := range points {
		byID[point.ID] = point
	}
	return byID
}

func slotOf(c docker.Listing) launch.Slot { return launch.Slot(c.Labels[launch.SlotLabel]) }

// isForeign reports whether another tool made a container.
func isForeign(c docker.Listing) bool { return slotOf(c) == "" }

func (s *Switcher) readSlot(ctx context.Context) (slotContents, error) {
	return readSlot(ctx, s.Docker, s.Slot)
}

func readSlot(ctx context.Context, finder containerFinder, name launch.Slot) (slotContents, error) {
	machine, err := finder.List(ctx)
	if err != nil {
		return slotContents{}, err
	}
	slot := slotContents{name: name, machine: machine}
	own, err := inspectAll(ctx, finder, machine, func(c docker.Listing) bool { return slotOf(c) == name })
	if err != nil || len(own) == 0 {
		return slot, err
	}
	slices.SortStableFunc(own, func(a, b server) int { return b.Created.Compare(a.Created) })
	var newest server
	if i := slices.IndexFunc(own, func(c server) bool { return !c.hasParkedName() }); i >= 0 {
		newest = own[i]
		own = slices.Delete(own, i, i+1)
	}
	replaced := newest.replaces()
	adopted, err := inspectAll(ctx, finder, machine, func(c docker.Listing) bool {
		_, isReplaced := replaced[c.ID]
		return isReplaced && isForeign(c)
	})
	slot.classify(newest, slices.Concat(own, adopted))
	return slot, err
}

// classify gives each container its part. The newest that is not parked tells how the last switch ended.
func (slot *slotContents) classify(newest server, others []server) {
	resumed := slices.IndexFunc(others, func(c server) bool {
		return c.ID == newest.Labels[resumesLabel] && !c.hasParkedName()
	})
	var replaced map[string]restorePoint
	switch {
	case newest.ID == "":
	case !newest.onTrial():
		slot.residents = []resident{asResident(newest)}
	case resumed >= 0:
		slot.residents = []resident{asResident(others[resumed])}
		// The spare goes last: without it, a newer leftover would pass for the slot's own.
		others = append(slices.Delete(others, resumed, resumed+1), newest)
	default:
		slot.trial, replaced = &newest, newest.replaces()
	}
	for _, c := range others {
		switch before, isReplaced := replaced[c.ID]; {
		case isReplaced:
			slot.residents = append(slot.residents, resident{c, before})
		case c.hasParkedName() && !c.Running:
			slot.setAside = append(slot.setAside, c)
		default:
			slot.leftovers = append(slot.leftovers, c)
		}
	}
}

// inspectAll passes over a container that is removed while it looks.
func inspectAll(
	ctx context.Context, finder containerFinder, listings []docker.Listing, wanted func(docker.Listing) bool,
) ([]server, error) {
	var found []server
	for _, listing := range listings {
		if !wanted(listing) {
			continue
		}
		c, err := finder.Inspect(ctx, listing.ID)
		switch {
		case err == nil:
			found = append(found, identify(c))
		case !docker.IsNotFound(err):
			return nil, err
		}
	}
	return found, nil
}

// current is the container that serves the slot, or did before the switch.
func (slot slotContents) current() (resident, bool) {
	if len(slot.residents) == 0 {
		return resident{}, false
	}
	running := slices.IndexFunc(slot.residents, func(c resident) bool { return c.before.Running })
	return slot.residents[max(running, 0)], true
}

// obsolete is what earlier switches left behind.
func (slot slotContents) obsolete() []server {
	if slot.trial == nil {
		return slot.leftovers
	}
	return append(slices.Clip(slot.leftovers), *slot.trial)
}

// leaving lists every container that a switch would stop.
func (slot slotContents) leaving() []server {
	return append(serversOf(slot.residents), slot.obsolete()...)
}

// kept lists every container that may serve again.
func (slot slotContents) kept() []server { return append(serversOf(slot.residents), slot.setAside...) }

func (slot slotContents) isLeaving(id string) bool {
	return slices.ContainsFunc(slot.leaving(), func(c server) bool { return c.ID == id })
}

// restoringTo returns the slot as if its own container had, or had not, been running.
func (slot slotContents) restoringTo(running bool) slotContents {
	slot.residents = slices.Clone(slot.residents)
	if len(slot.residents) > 0 {
		slot.residents[0].before.Running = running
	}
	return slot
}

func serversOf(residents []resident) []server {
	var servers []server
	for _, c := range residents {
		servers = append(servers, c.server)
	}
	return servers
}
