package topology

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/google/go-cmp/cmp"
)

const (
	childFault = "TOPOLOGY_TEST_FAULT"
	childFIFO  = "TOPOLOGY_TEST_FIFO"
)

// TestMain lets the test binary be a real child, with the fault that a test names.
func TestMain(m *testing.M) {
	if fault := os.Getenv(childFault); fault != "" && os.Getenv(childMarker) != "" {
		simulate(fault)
		os.Exit(0)
	}
	ServeProbe()
	os.Exit(m.Run())
}

func simulate(fault string) {
	switch fault {
	case "chatter":
		fmt.Print("a driver's notice\nand half a line")
		_ = writeReply(os.Stdout, queryRig(newFakeDriver(2).bridge(0, 1)))
	case "usage":
		fmt.Print("half a line")
		serveUsage(newFakeDriver(2).refusing(nvml.ERROR_NOT_SUPPORTED, "draw"), os.Stdin, os.Stdout)
	case "lost":
		serveUsage(newFakeDriver(2).refusing(nvml.ERROR_GPU_IS_LOST, "load"), os.Stdin, os.Stdout)
	case "hang":
		// The FIFO stays open for as long as this process lives.
		_, _ = syscall.Open(os.Getenv(childFIFO), syscall.O_WRONLY, 0)
		time.Sleep(2 * ProbeDeadline)
	case "crash":
		fmt.Fprintln(os.Stderr, "symbol lookup error: nvmlInit_v9")
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
}

func TestChildAnswersDespiteChatter(t *testing.T) {
	t.Setenv(childFault, "chatter")
	got, err := askChild(t.Context(), ProbeDeadline)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(queried(t, newFakeDriver(2).bridge(0, 1)), got); diff != "" {
		t.Errorf("rig (-want +got):\n%s", diff)
	}
}

func TestChildServesTheRealLibrary(t *testing.T) {
	rig, err := askChild(t.Context(), ProbeDeadline)
	if _, refused := errors.AsType[*driverError](err); !refused && len(rig.Cards) == 0 {
		t.Errorf("got neither cards nor the driver's own error, but %v", err)
	}
}

func TestChildFaultsAreErrors(t *testing.T) {
	tests := map[string]struct {
		deadline time.Duration
		want     string
	}{
		"hang":    {100 * time.Millisecond, "did not answer within 100ms"},
		"crash":   {ProbeDeadline, `crashed the probe: signal: killed: "symbol lookup error`},
		"silence": {ProbeDeadline, "without an answer"},
	}
	for fault, test := range tests {
		t.Run(fault, func(t *testing.T) {
			t.Setenv(childFault, fault)
			_, err := askChild(t.Context(), test.deadline)
			expectFailure(t, err, test.want, "dmesg")
		})
	}
}

func TestCancellingEndsAHungChild(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "alive")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(childFault, "hang")
	t.Setenv(childFIFO, fifo)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := askChild(ctx, ProbeDeadline)
		result <- err
	}()

	alive, err := os.Open(fifo)
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	_ = alive.SetReadDeadline(time.Now().Add(ProbeDeadline))
	if _, err := io.ReadAll(alive); err != nil {
		t.Errorf("the child lives on: %v", err)
	}
}

func TestAChildNeverStartsAnother(t *testing.T) {
	t.Setenv(childMarker, "1")
	_, err := askChild(t.Context(), ProbeDeadline)
	expectFailure(t, err, "ServeProbe", "")
}
