package switcher

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"club/internal/switcher/park"
	"club/internal/switcher/state"
	"club/internal/topology"
)

// A switch renames a container before it parks it. Under such a name, one that is not parked has
// either died or been cut off on its way, and is never taken for the slot's own.
var parkedName = regexp.MustCompile(`-parked-[a-z2-7]{6}$`)

func (c server) hasParkedName() bool {
	return parkedName.MatchString(c.Name) && c.Name != c.identity.Variant.Container
}

// Parked is a variant that waits in host memory.
type Parked struct {
	Variant   string         `json:"variant"`
	HostBytes topology.Bytes `json:"host_bytes"`
	// Way and Since are not known of one that another user parked.
	Way   park.Way  `json:"way,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

// inHostMemory lists the slot's containers that are parked, be they residents or not.
func (slot slotContents) inHostMemory() []server {
	return slices.DeleteFunc(slot.kept(), func(c server) bool { return !c.Parked })
}

// describeParked lists what is parked, the last used first.
func (s *Switcher) describeParked(slot slotContents) []Parked {
	all := []Parked{}
	for _, c := range slot.inHostMemory() {
		record, _ := s.State.Parking(c.ID, c.Started)
		all = append(all, Parked{c.title(), record.HostBytes, record.Way, record.Time})
	}
	slices.SortStableFunc(all, func(a, b Parked) int { return b.Since.Compare(a.Since) })
	return all
}

// leftOnCards is what a way leaves on each of a container's cards.
func (c server) leftOnCards(way park.Way) topology.Bytes {
	if sleep := c.engine().Parking.Sleep; way == park.Sleep && sleep != nil {
		return sleep.Left
	}
	return 0
}

var errNoRecord = errors.New("there is no record to prove its return by")

// resumable returns the record of a container that was parked, and says why it must not be resumed, if so.
func (s *Switcher) resumable(c server) (state.Parking, error) {
	record, recorded := s.State.Parking(c.ID, c.Started)
	if !c.Parked && !c.Running {
		return record, errors.New("its container has stopped")
	}
	for _, file := range c.filesRead() {
		if changed := changedSince(file, c.Started); changed != "" {
			return record, fmt.Errorf("%s has changed since it started", changed)
		}
	}
	if !recorded {
		return record, errNoRecord
	}
	return record, nil
}
