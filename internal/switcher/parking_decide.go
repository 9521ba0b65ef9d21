package switcher

import (
	"cmp"
	"errors"
	"slices"

	"club/internal/launch"
	"club/internal/topology"
)

// parkingPlan is what a switch does about host memory.
type parkingPlan struct {
	// resumes is the requested variant, if that is parked and sound.
	resumes *parkedVariant
	// evictions remove what cannot be resumed, and what is in the way.
	evictions []step
	// parks keeps the slot's own container in host memory. Where it is nil, notParked may say why.
	parks     step
	notParked error
	// sleepers stay parked with something on the cards, the least recently used first.
	sleepers []server
}

// decideParking sorts out what is parked, and parks the outgoing variant if there is room.
func decideParking(f facts, slot slotContents, l *launch.Launch, options Options) parkingPlan {
	var p parkingPlan
	var others []parkedVariant
	for _, c := range f.parking.byAge(slot.setAside) {
		switch why := f.parking.whyNotKept(c.server, l, options); {
		case why != nil:
			p.evictions = append(p.evictions, evict{c.server, why.Error()})
		case c.title() == l.Variant.Name:
			p.resumes = &c
		default:
			others = append(others, c)
		}
	}

	free := f.roomBeside(l, slot, others, p.resumes)
	current, _ := slot.current()
	name := current.before.Name + "-parked-" + f.trialSuffix
	var taken footprint
	switch {
	case !current.identified || current.title() == l.Variant.Name:
		// A variant has one container, so that its name says what would be resumed.
	case current.Parked:
		taken = footprint{onCard: current.leftOnCards(f.parking.records[current.ID].Way), cards: current.identity.Cards}
		left, _, _ := free.less(taken).evicting(others)
		p.parks, p.notParked = setAside{current, name}, cmp.Or(f.parking.spoilt[current.ID], left.shortage(taken))
	case current.Running && f.parking.wanted.Wanted():
		parks, err := f.parking.choose(current, free, others)
		parks.name, taken = name, parks.takes
		p.parks, p.notParked = parks, err
	}
	if p.parks == nil || p.notParked != nil {
		p.parks, taken = nil, footprint{host: -topology.Bytes(f.parking.memory.Held)}
	}

	_, evictions, kept := free.less(taken).evicting(others)
	p.evictions = append(p.evictions, evictions...)
	for _, c := range append(kept, parkedVariant{current.server, taken}) {
		if c.onCard > 0 && slices.ContainsFunc(c.cards, func(id string) bool { return slices.Contains(l.Cards, id) }) {
			p.sleepers = append(p.sleepers, c.server)
		}
	}
	return p
}

// byAge returns parked containers, the least recently used first.
func (f parkingFacts) byAge(containers []server) (parked []parkedVariant) {
	for _, c := range containers {
		record := f.records[c.ID]
		holds := footprint{record.HostBytes, c.leftOnCards(record.Way), c.identity.Cards}
		if !c.Parked {
			holds = footprint{}
		}
		parked = append(parked, parkedVariant{c, holds})
	}
	slices.SortStableFunc(parked, func(a, b parkedVariant) int {
		return f.records[a.ID].Time.Compare(f.records[b.ID].Time)
	})
	return parked
}

// whyNotKept says why a switch to a launch removes a container that was set aside, or is nil.
func (f parkingFacts) whyNotKept(c server, l *launch.Launch, options Options) error {
	var outdated error
	switch {
	case c.title() != l.Variant.Name:
	case options.Restart:
		outdated = errors.New("you asked for a new container")
	case options.experiment:
		outdated = errors.New("a trial of it needs a boot of its own")
	case !c.isMadeFrom(l):
		outdated = errors.New("its settings or its image have changed")
	}
	record := f.records[c.ID]
	return cmp.Or(f.spoilt[c.ID], outdated, f.whyDistrusted(record.Way, record.Setup))
}

// roomBeside is the room that a launch leaves if only the given variants stay parked.
func (f facts) roomBeside(l *launch.Launch, slot slotContents, parked []parkedVariant, resumed *parkedVariant) room {
	free := room{host: hostBudget(f.parking.available), cards: map[string]topology.Bytes{}}
	if resumed == nil {
		free.host -= hostMemoryToBoot(l, f.weightsOnDisk)
	}
	for _, card := range cardsOf(l.Identity, l.Rig) {
		emptied, certain := f.emptied(card, slot)
		if !certain || !f.cardsAreLive {
			emptied.Used = 0 // the switch looks again before it starts anything
		}
		free.cards[card.ID()] = emptied.Free() - needed(l.Identity, card)
		if resumed == nil || !f.parking.records[resumed.ID].Slept {
			free.toParkNext += needed(l.Identity, card)
		}
	}
	for _, c := range parked {
		free = free.less(footprint{onCard: c.onCard, cards: c.cards})
	}
	return free
}

// suspendSteps free the cards of an idle variant, which stays the slot's.
func suspendSteps(slot slotContents, f parkingFacts, why string) []step {
	c, _ := slot.current()
	steps := []step{drain{c.server, DefaultDrainTimeout}}
	if !f.wanted.Wanted() {
		return append(steps, stop{c.server, ", which " + why})
	}
	free, others := room{host: hostBudget(f.available)}, f.byAge(slot.setAside)
	parks, err := f.choose(c, free, others)
	if err != nil {
		return append(steps, stop{c.server, ", which " + why + " and cannot be parked: " + err.Error()})
	}
	_, evictions, _ := free.less(parks.takes).evicting(others)
	return append(append(steps, evictions...), parks)
}
