package state

import (
	"maps"

	"club/internal/verify"
)

// abilities is what one model's weights have shown in the gates that they passed.
type abilities struct {
	Format  int              `json:"format"`
	Weights string           `json:"weights"`
	Known   verify.Abilities `json:"known"`
}

// Abilities returns what some weights are known to get right. A record that cannot be read knows nothing.
func (s Store) Abilities(weights string) verify.Abilities {
	var record abilities
	if err := read(s.abilitiesPath(weights), &record); err != nil {
		return nil
	}
	return record.Known
}

// AddAbilities adds to what some weights are known to get right.
func (s Store) AddAbilities(weights string, learned verify.Abilities) error {
	if len(learned) == 0 {
		return nil
	}
	record := abilities{Format: Format, Weights: weights, Known: verify.Abilities{}}
	maps.Copy(record.Known, s.Abilities(weights))
	maps.Copy(record.Known, learned)
	return write(s.abilitiesPath(weights), record)
}

func (s Store) abilitiesPath(weights string) string { return s.pathFor("abilities", weights) }
