package switcher

import (
	"context"
	"slices"

	"club/internal/launch"
)

// All returns this switcher, then one for each other slot that has a container.
func (s *Switcher) All(ctx context.Context) ([]*Switcher, error) {
	everything, err := s.Docker.List(ctx)
	var slots []launch.Slot
	for _, listing := range everything {
		if slot := slotOf(listing); slot != "" && slot != s.Slot {
			slots = append(slots, slot)
		}
	}
	slices.Sort(slots)
	all := []*Switcher{s}
	for _, slot := range slices.Compact(slots) {
		other := *s
		other.Slot = slot
		all = append(all, &other)
	}
	return all, err
}

// StatusOfAll returns the status of this slot, then of the others.
func (s *Switcher) StatusOfAll(ctx context.Context) ([]Status, error) {
	all, err := s.All(ctx)
	statuses := make([]Status, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		statuses[i], err = all[i].Status(ctx)
	}
	return statuses, err
}
