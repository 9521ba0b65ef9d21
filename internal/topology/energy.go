package topology

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	powerInterval = 500 * time.Millisecond
	// A card's energy counter moves about ten times a second.
	shortestCounted = 2 * time.Second
	// Its power is a mean over as much as the last second.
	shortestSampled = 5 * time.Second
)

// Energy is what some cards used together over a time. The zero value is unknown.
type Energy struct {
	Joules float64
	Time   time.Duration
}

// Watts is the mean power.
func (e Energy) Watts() float64 { return e.Joules / e.Time.Seconds() }

// Meter does work, and returns what the cards used meanwhile, or why that is not known.
// The work is done even if they cannot be read.
func (m *Monitor) Meter(ctx context.Context, cards []Card, work func()) (Energy, error) {
	// The work waits for the first reading, which may have to open the driver.
	first, err := m.stamped(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	readings := []reading{first}
	for working := true; working && err == nil; {
		select {
		case <-done:
			working = false
		case <-time.After(powerInterval):
		}
		var next reading
		next, err = m.stamped(ctx)
		readings = append(readings, next)
	}
	<-done
	if err != nil {
		return Energy{}, err
	}
	return energyOf(cards, readings)
}

// reading is what the cards were doing at a time.
type reading struct {
	at    time.Time
	cards []Usage
}

func (m *Monitor) stamped(ctx context.Context) (reading, error) {
	cards, err := m.Read(ctx)
	return reading{time.Now(), cards}, err
}

// of knows nothing of a card that the driver did not list.
func (r reading) of(card Card) Usage {
	i := slices.IndexFunc(r.cards, func(usage Usage) bool { return usage.UUID == card.UUID })
	if i < 0 {
		return Usage{}
	}
	return r.cards[i]
}

// energyOf gives all the cards' energy or none, since a part would pass for the whole.
func energyOf(cards []Card, readings []reading) (Energy, error) {
	first, last := readings[0], readings[len(readings)-1]
	energy, shortest := Energy{Time: last.at.Sub(first.at)}, shortestCounted
	for _, card := range cards {
		joules := counted(first.of(card), last.of(card))
		if joules == 0 {
			joules, shortest = sampled(card, readings), shortestSampled
		}
		if joules == 0 {
			return Energy{}, fmt.Errorf("the driver does not tell the power of card %d", card.Index)
		}
		energy.Joules += joules
	}
	if energy.Time < shortest {
		return Energy{}, fmt.Errorf("the cards' energy cannot be measured over less than %s", shortest)
	}
	return energy, nil
}

// counted is the growth of a card's counter, or 0 if it has none that works.
func counted(from, to Usage) (joules float64) {
	if from.Joules == 0 {
		return 0
	}
	return max(0, to.Joules-from.Joules)
}

// sampled sums a card's power over time, or is 0 if a reading lacks it.
func sampled(card Card, readings []reading) (joules float64) {
	for i, to := range readings[1:] {
		from := readings[i]
		before, after := from.of(card).PowerWatts, to.of(card).PowerWatts
		if before == nil || after == nil {
			return 0
		}
		joules += float64(*before+*after) / 2 * to.at.Sub(from.at).Seconds()
	}
	return joules
}
