package engine

import (
	"context"

	"club/internal/openai"
	"club/internal/topology"
)

// SleepSocket is the abstract Unix socket, in its container, on which an engine that was set up to
// sleep takes the line "sleep" or "wake". It answers "ok", or with what went wrong.
const SleepSocket = "@club-sleep"

// Parking says how an engine can leave its cards without ending. With the zero value, that is by
// the driver's checkpoint alone.
type Parking struct {
	// ProcessPerCard is set where several cards mean processes that share memory, which the
	// driver's checkpoint cannot move.
	ProcessPerCard bool
	Sleep          *Sleep
}

// Sleep is an engine's own way to move its weights into host memory.
type Sleep struct {
	// Flag turns it on, and Env goes with that.
	Flag string
	Env  map[string]string
	// Patch opens the SleepSocket, and Mends are patches for the releases that wake badly.
	Patch string
	Mends []string
	// Left is about what stays on each card.
	Left topology.Bytes
	// Weights reads from a line of the boot's log what the weights take on each card, or is 0.
	Weights func(line string) topology.Bytes

	// OpenedBy is the variable that lets clients put it to sleep, and Asleep tells if one has.
	OpenedBy string
	Asleep   func(context.Context, *openai.Client) bool
}
