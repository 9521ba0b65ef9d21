package topology

import (
	"context"
	"io/fs"
	"os"
	"time"
)

// ProbeDeadline is how long the driver gets to answer. A healthy one needs
// some seconds at most, to wake cards without persistence mode.
const ProbeDeadline = 30 * time.Second

// Probe describes this machine. Without an NVIDIA device it is a CPU rig; with
// one whose driver does not answer properly, the result is an error. The
// program's main function must call ServeProbe.
func Probe(ctx context.Context) (Rig, error) {
	return probe(ctx, os.DirFS("/"), func(ctx context.Context) (Rig, error) {
		return askChild(ctx, ProbeDeadline)
	})
}

func probe(ctx context.Context, root fs.FS, askDriver func(context.Context) (Rig, error)) (Rig, error) {
	machine := observeSystem(root)
	rig := Rig{Cards: []Card{}, Pairs: []Pair{}}
	if machine.offersCards() {
		var err error
		if rig, err = askDriver(ctx); err != nil {
			return Rig{}, explain(err, machine)
		}
	}
	return machine.complete(rig), nil
}
