package engine

import (
	"fmt"
	"maps"
	"strconv"

	"club/internal/topology"
	"club/internal/variant"
)

// Setup is a variant's flags and environment once its cards are chosen.
type Setup struct {
	Args variant.Args
	Env  map[string]string
	// Reasons explains each flag and variable that club decided, by its name.
	Reasons  map[string]string
	Warnings []string
	// CustomAllReduce is whether the engine's own all-reduce kernel is to run.
	CustomAllReduce bool
}

// Configure adds to a variant what its placement decides.
func (e *Engine) Configure(v variant.Variant, placement topology.Placement) (Setup, error) {
	setup := Setup{Args: variant.Args{}, Env: map[string]string{}, Reasons: map[string]string{}}
	maps.Copy(setup.Args, v.Args)
	maps.Copy(setup.Env, v.Env)
	if key, ok := setup.Env[variant.APIKey]; ok && setup.Env[e.KeyVariable] == "" {
		delete(setup.Env, variant.APIKey)
		setup.Env[e.KeyVariable] = key
	}
	if e.Place == nil {
		return setup, nil
	}
	err := e.Place(&setup, v, placement)
	return setup, err
}

// Default sets a flag, unless the variant has.
func (s *Setup) Default(flag string, value any, reason string) {
	if _, chosen := s.Args[flag]; !chosen {
		s.Args[flag], s.Reasons["--"+flag] = value, reason
	}
}

// Warn adds a warning.
func (s *Setup) Warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// ArgsAt returns the flags for a server that listens at an address.
func (s *Setup) ArgsAt(host string, port int) variant.Args {
	args := variant.Args{}
	maps.Copy(args, s.Args)
	args["host"], args["port"] = host, strconv.Itoa(port)
	return args
}

// Link names the settings that Place decides from the link between the cards.
type Link struct {
	Flag      string
	Variables []string
	// SharedVariables hold a list of options, of which the link decides only
	// some. OwnOptions returns the others.
	SharedVariables []string
	OwnOptions      func(value string) string
}

// Nodes says how one server spans several machines.
type Nodes struct {
	// Words join a machine to the others, and WorkerWords keep one from serving.
	Words       func(count int, rank, leaderAddress string) []string
	WorkerWords []string
	// AddressVariable tells a machine its own address.
	AddressVariable string
	// Reserved are the flags that a variant must then leave alone.
	Reserved []string
}
