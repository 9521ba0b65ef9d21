package switcher

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"club/internal/launch"
	"club/internal/switcher/park"
	"club/internal/topology"
)

// firstCheckpointDriver is the release of NVIDIA's driver that brought the calls.
const firstCheckpointDriver = 570

// waysOnCards are in the order of preference.
var waysOnCards = []park.Way{park.Both, park.Checkpoint, park.Sleep}

// choose returns the step that parks a running container: in the way that removes the fewest other
// variants, and of those in the best.
func (f parkingFacts) choose(c resident, free room, others []parkedVariant) (parkResident, error) {
	if err := f.whyNotParkable(c.server); err != nil {
		return parkResident{}, err
	}
	ways := waysOnCards
	if len(c.identity.Cards) == 0 {
		ways = []park.Way{park.Pause}
	}
	best := parkResident{resident: c, has: topology.Bytes(f.memory.Held), setup: setupOf(c.server, f.rig)}
	var objections []string
	fewest := len(others) + 1
	for _, way := range ways {
		evictions, err := f.cost(way, c.server, free, others)
		switch {
		case err != nil && !slices.Contains(objections, err.Error()):
			objections = append(objections, err.Error())
		case err == nil && evictions < fewest:
			fewest, best.way, best.takes = evictions, way, f.footprintOf(way, c.server)
			best.betterWays = strings.Join(objections, "; ")
		}
	}
	if best.way == "" {
		return parkResident{}, errors.New(strings.Join(objections, "; "))
	}
	return best, nil
}

// cost is the number of other variants that must go for a way, unless something rules it out.
func (f parkingFacts) cost(way park.Way, c server, free room, others []parkedVariant) (evictions int, _ error) {
	if err := f.whyNot(way, c); err != nil {
		return 0, err
	}
	taken, limit := f.footprintOf(way, c), topology.Bytes(f.memory.Limit)
	if limit > 0 && topology.Bytes(f.memory.Held)+taken.host > limit {
		return 0, fmt.Errorf("its container may use only %s of memory", limit)
	}
	// Sleep keeps its memory for good, which must not cost the next variant its own checkpoint.
	if way == park.Both && !f.records[c.ID].Slept {
		taken.host += free.toParkNext
	}
	left, evicted, _ := free.less(taken).evicting(others)
	if err := left.shortage(taken); err != nil {
		return 0, fmt.Errorf("with %s, %w", way, err)
	}
	return len(evicted), nil
}

// whyNotParkable says what keeps a running container from being parked in any way, or is nil.
func (f parkingFacts) whyNotParkable(c server) error {
	switch {
	case c.Labels[fileLabel] == "":
		return errors.New("club did not start it")
	case c.identity.Variant.Compose["network_mode"] != nil:
		return errors.New("with a network mode of its own, it would keep its port")
	case c.Restarting || c.Paused || f.records[c.ID].Away:
		return errors.New("it is not serving")
	case f.spoilt[c.ID] != nil && !errors.Is(f.spoilt[c.ID], errNoRecord):
		return f.spoilt[c.ID]
	case f.gate.Report.Checks != nil && !f.gate.Report.OK:
		return errors.New("it has failed the gate")
	case len(cardsOf(c.identity, f.rig)) < len(c.identity.Cards):
		return errors.New("its cards have no memory of their own that club can see")
	}
	return nil
}

// whyNot says what rules a way out for a container, or is nil.
func (f parkingFacts) whyNot(way park.Way, c server) error {
	var noSleep, noCheckpoint error
	if way.Uses(park.Sleep) {
		noSleep = f.whyNoSleep(c)
	}
	if way.Uses(park.Checkpoint) {
		noCheckpoint = f.whyNoCheckpoint(c)
	}
	return cmp.Or(noCheckpoint, noSleep, f.whyDistrusted(way, setupOf(c, f.rig)))
}

func (f parkingFacts) whyNoSleep(c server) error {
	var why error
	switch {
	case f.wanted == launch.ParkCheckpoint:
		why = errors.New("you chose the checkpoint")
	case !c.identity.Sleeps:
		why = cmp.Or(launch.CannotSleep(c.identity.Variant), errors.New("it was not set up for that when it started"))
	default:
		return nil
	}
	return fmt.Errorf("no sleep, as %w", why)
}

func (f parkingFacts) whyNoCheckpoint(c server) error {
	major, _, _ := strings.Cut(f.rig.Driver, ".")
	driver, _ := strconv.Atoi(major)
	var why string
	switch cards := len(c.identity.Cards); {
	case f.wanted == launch.ParkSleep:
		why = "you chose sleep"
	case cards > 1 && c.engine().Parking.ProcessPerCard:
		why = fmt.Sprintf("its %d cards share memory between processes", cards)
	case driver < firstCheckpointDriver:
		why = fmt.Sprintf("that needs driver %d or later", firstCheckpointDriver)
	case runtime.GOARCH != "amd64":
		why = "the driver has it only on x86-64"
	default:
		return nil
	}
	return errors.New("no checkpoint, as " + why)
}

func (f parkingFacts) whyDistrusted(way park.Way, setup string) error {
	distrust := f.distrusted[setup]
	for _, failed := range slices.Sorted(maps.Keys(distrust)) {
		if way.Uses(failed) {
			return fmt.Errorf("%s has failed here before (%.100s), and --retry-parking tries it again",
				failed, distrust[failed])
		}
	}
	return nil
}

// footprintOf is the most that parking a running container takes, beyond the host memory that it has.
func (f parkingFacts) footprintOf(way park.Way, c server) footprint {
	var held topology.Bytes
	for _, card := range cardsOf(c.identity, f.rig) {
		_, own := withoutProcesses(card, f.pids)
		held += cmp.Or(own, card.Used, needed(c.identity, card)) // WSL2 hides the first, and a rig file both
	}
	cards := topology.Bytes(len(c.identity.Cards))
	taken := footprint{onCard: c.leftOnCards(way), cards: c.identity.Cards}
	switch way {
	case park.Checkpoint:
		taken.host = held
	case park.Both:
		taken.host = cards * c.leftOnCards(park.Sleep)
	}
	if way.Uses(park.Sleep) && !f.records[c.ID].Slept {
		// PyTorch rounds each block of pinned memory up to a power of two.
		taken.host += 2 * cmp.Or(cards*f.weights, held)
	}
	return taken
}

// describeWay says what a way does with a container, and why it suits.
func describeWay(way park.Way, c server) string {
	switch way {
	case park.Pause:
		return "by pausing it, as it uses no card"
	case park.Checkpoint:
		return "by the driver's checkpoint, which frees all that its one process has on the cards"
	case park.Sleep:
		return fmt.Sprintf("by %s's sleep, which leaves about %s on each card", c.engine().Title, c.leftOnCards(way))
	}
	return fmt.Sprintf("by %s's sleep and then the driver's checkpoint, the quickest way to free the whole card",
		c.engine().Title)
}
