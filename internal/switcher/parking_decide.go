package switcher

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/launch"
	"club/internal/switcher/park"
	"club/internal/topology"
)

// parkingPlan is what a switch does about host memory.
type parkingPlan struct {
	// resumes is the requested variant, if that is parked and sound.
	resumes *parkedVariant
	// evictions remove what cannot be resumed, and what is in the way.
	evictions []step
	// parks is set if the slot's own container is parked. Else notParked may say why not.
	parks     *parkResident
	notParked error
	// sleepers stay parked with something on the cards, the least recently used first.
	sleepers []server
}

// decideParking sorts out what is parked, and parks the outgoing variant if there is room.
func decideParking(f facts, slot slotContents, l *launch.Launch, options Options) parkingPlan {
	var p parkingPlan
	var others []parkedVariant
	for _, c := range f.parking.byAge(slot.parked) {
		switch why := f.whyNotResumable(c.server, l, options); {
		case why != nil:
			p.evictions = append(p.evictions, evict{c.server, why.Error()})
		case c.title() == l.Variant.Name:
			p.resumes = &c
		default:
			others = append(others, c)
		}
	}

	spare := f.roomBeside(l, slot, others, p.resumes != nil)
	current, _ := slot.current()
	// A variant has one container, so that its name says what would be resumed.
	isAnother := current.identified && current.title() != l.Variant.Name
	if isAnother && (current.Parked || current.Running && f.parking.wanted.Wanted()) {
		p.parks, p.notParked = f.parking.choose(current, spare, others)
	}
	taken := footprint{host: -topology.Bytes(f.parking.memory.Held)}
	if p.parks != nil {
		taken, p.parks.name = p.parks.takes, current.before.Name+"-parked-"+f.trialSuffix
	}

	_, evictions, kept := spare.less(taken).evicting(others)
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
		parked = append(parked, parkedVariant{c, footprint{record.HostBytes, c.leftOnCards(record.Way), c.identity.Cards}})
	}
	slices.SortStableFunc(parked, func(a, b parkedVariant) int {
		return f.records[a.ID].Time.Compare(f.records[b.ID].Time)
	})
	return parked
}

var errNoRecord = errors.New("there is no record to prove its return by")

func (f facts) whyNotResumable(c server, l *launch.Launch, options Options) error {
	record, recorded := f.parking.records[c.ID]
	switch {
	case !c.Parked:
		return errors.New("its container has stopped")
	case !recorded:
		return errNoRecord
	case c.title() != l.Variant.Name:
	case options.Restart:
		return errors.New("you asked for a new container")
	case !c.isMadeFrom(l):
		return errors.New("its settings or its image have changed")
	case f.changedFile != "":
		return fmt.Errorf("%s has changed", f.changedFile)
	}
	return f.parking.whyDistrusted(record.Way, record.Setup)
}

// roomBeside is the room that a launch leaves if only the given variants stay parked.
func (f facts) roomBeside(l *launch.Launch, slot slotContents, parked []parkedVariant, resumed bool) room {
	spare := room{host: hostBudget(f.parking.available), cards: map[string]topology.Bytes{}}
	if !resumed {
		spare.host -= hostMemoryToBoot(l, f.weightsOnDisk)
	}
	for _, card := range cardsOf(l.Identity, l.Rig) {
		emptied, certain := f.emptied(card, slot)
		if !certain || !f.cardsAreLive {
			emptied.Used = 0 // the switch looks again before it starts anything
		}
		spare.cards[card.ID()] = emptied.Free() - needed(l.Identity, card)
	}
	for _, c := range parked {
		spare = spare.less(footprint{onCard: c.onCard, cards: c.cards})
	}
	return spare
}

// choose returns the step that parks a container in the best way that has room, if need be
// once the others are gone.
func (f parkingFacts) choose(c resident, spare room, others []parkedVariant) (*parkResident, error) {
	fits := func(taken footprint) error {
		left, _, _ := spare.less(taken).evicting(others)
		if limit := topology.Bytes(f.memory.Limit); limit > 0 && topology.Bytes(f.memory.Held)+taken.host > limit {
			return fmt.Errorf("its container may use only %s of memory", limit)
		}
		return left.shortage(taken)
	}
	if c.Parked {
		record, recorded := f.records[c.ID]
		taken := footprint{onCard: c.leftOnCards(record.Way), cards: c.identity.Cards}
		if !recorded {
			return nil, errNoRecord
		}
		if err := fits(taken); err != nil {
			return nil, err
		}
		return &parkResident{resident: c, takes: taken}, nil
	}
	if err := f.whyNotParkable(c.server); err != nil {
		return nil, err
	}

	ways := waysOnCards
	if len(c.identity.Cards) == 0 {
		ways = []park.Way{park.Pause}
	}
	var objections []string
	for _, way := range ways {
		taken := f.footprintOf(way, c.server)
		objection := f.whyNot(way, c.server)
		if objection == nil {
			objection = fits(taken)
		}
		if objection == nil {
			return &parkResident{
				resident: c, way: way, takes: taken, setup: setupOf(c.server, f.rig),
				has:        topology.Bytes(f.memory.Held),
				betterWays: strings.Join(objections, "; "),
			}, nil
		}
		if !slices.Contains(objections, objection.Error()) {
			objections = append(objections, objection.Error())
		}
	}
	return nil, errors.New(strings.Join(objections, "; "))
}

// suspendSteps free the cards of an idle variant, which stays the slot's.
func suspendSteps(slot slotContents, f parkingFacts) []step {
	c, _ := slot.current()
	steps := []step{drain{c.server, DefaultDrainTimeout}}
	if !f.wanted.Wanted() {
		return append(steps, stop{c.server, ", which is idle"})
	}
	spare, others := room{host: hostBudget(f.available)}, f.byAge(slot.parked)
	parks, err := f.choose(c, spare, others)
	if err != nil {
		return append(steps, stop{c.server, ", which is idle and cannot be parked: " + err.Error()})
	}
	_, evictions, _ := spare.less(parks.takes).evicting(others)
	return append(append(steps, evictions...), *parks)
}
