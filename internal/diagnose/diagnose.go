// Package diagnose finds why a launch failed, and what to try next.
package diagnose

import (
	"club/internal/docker"
	"club/internal/launch"
	"club/internal/topology"
)

// Diagnosis is a cause, the line that shows it and what to do about it.
type Diagnosis struct {
	// Cause is empty when nothing is wrong.
	Cause  string `json:"cause"`
	Line   string `json:"line"`
	Remedy string `json:"remedy"`
	// Summary is the cause in one plain sentence, numbers filled in.
	Summary string `json:"summary,omitempty"`
	// LineNumber counts from 1. It is 0 when Line is not from the log.
	LineNumber int `json:"line_number,omitempty"`
}

// Case is what is known beside the log. The zero value is a log from outside club.
type Case struct {
	// Launch and Slot give a whole command to try, and a bad flag's origin.
	Launch *launch.Identity
	Slot   launch.Slot
	// Mounts turn a path in the container into the host's.
	Mounts []docker.Mount
	// Cards are the launch's cards as they are now.
	Cards []topology.Card
	// DockerError is the Docker API's error, if creating or starting failed.
	DockerError string

	Exited, OOMKilled, Stalled bool
	ExitCode                   int

	// Kernel holds the kernel log's lines since the boot began.
	Kernel []string
	// Flags are the engine's real flag names, if known.
	Flags []string
	// PortHolder names what listens on the launch's port, if known.
	PortHolder string
}
