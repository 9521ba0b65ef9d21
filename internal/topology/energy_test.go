package topology

import (
	"testing"
	"time"

	"club/internal/testkit"
)

func TestEnergyIsCountedOrElseSampled(t *testing.T) {
	// A card's history has one reading for each step of time.
	type history struct {
		joules []float64
		watts  []int
	}
	counter, draw := []float64{1000, 1100, 2500}, []int{100, 300, 300}
	for name, tt := range map[string]struct {
		cards   []history
		step    time.Duration
		joules  float64
		refusal string
	}{
		"the counter comes first": {cards: []history{{counter, draw}}, step: time.Second, joules: 1500},
		"no counter":              {cards: []history{{nil, draw}}, step: 4 * time.Second, joules: 2000},
		"one card of each":        {cards: []history{{counter, nil}, {nil, draw}}, step: 4 * time.Second, joules: 3500},
		"a stuck counter":         {cards: []history{{[]float64{9, 9, 9}, draw}}, step: 4 * time.Second, joules: 2000},
		"a counter that is reset": {cards: []history{{[]float64{9, 1, 2}, draw}}, step: 4 * time.Second, joules: 2000},
		"a counter that is late":  {cards: []history{{[]float64{0, 8, 9}, draw}}, step: 4 * time.Second, joules: 2000},
		"too brief to count":      {cards: []history{{counter, draw}}, step: time.Second / 2, refusal: "less than 2s"},
		"too brief to sample":     {cards: []history{{nil, draw}}, step: 2 * time.Second, refusal: "less than 5s"},
		"a silent card":           {cards: []history{{counter, draw}, {}}, step: time.Minute, refusal: "of card 1"},
	} {
		t.Run(name, func(t *testing.T) {
			cards, readings := []Card{{UUID: "a"}, {Index: 1, UUID: "b"}}[:len(tt.cards)], make([]reading, 3)
			for i := range readings {
				other := Usage{UUID: "other", Joules: float64(1 + i), PowerWatts: new(50)}
				readings[i] = reading{time.Time{}.Add(time.Duration(i) * tt.step), []Usage{other}}
				for card, h := range tt.cards {
					usage := Usage{UUID: cards[card].UUID}
					if h.joules != nil {
						usage.Joules = h.joules[i]
					}
					if h.watts != nil {
						usage.PowerWatts = &h.watts[i]
					}
					readings[i].cards = append(readings[i].cards, usage)
				}
			}
			energy, err := energyOf(cards, readings)
			if tt.refusal != "" {
				testkit.ErrorContains(t, err, tt.refusal)
				return
			}
			testkit.Check(t, err)
			testkit.Equal(t, Energy{tt.joules, 2 * tt.step}, energy)
		})
	}
}

func TestMeterDoesTheWorkWhateverTheDriverDoes(t *testing.T) {
	// The sound driver's counter stands still, and it does not tell the power.
	for fault, want := range map[string]string{"usage": "the power of card 1", "lost": "fallen off the bus"} {
		t.Run(fault, func(t *testing.T) {
			m, works := monitorWith(t, fault), 0
			_, err := m.Meter(t.Context(), []Card{{Index: 1, UUID: "GPU-f1"}}, func() { works++ })
			testkit.ErrorContains(t, err, want)
			testkit.Equal(t, 1, works)
		})
	}
}
