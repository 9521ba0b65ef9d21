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

	"club/internal/testkit"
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
	// Under -race, each child would otherwise idle for a second as it exits.
	_ = os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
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
	testkit.Check(t, err)
	testkit.Equal(t, queried(t, newFakeDriver(2).bridge(0, 1)), got)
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
	testkit.Check(t, syscall.Mkfifo(fifo, 0o600))
	t.Setenv(childFault, "hang")
	t.Setenv(childFIFO, fifo)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error, 1)
	go func() {
		_, err := askChild(ctx, ProbeDeadline)
		result <- err
	}()

	// Opening waits for the child. If none comes, this writer lets the test go on to fail.
	noChild := time.AfterFunc(ProbeDeadline, func() { _ = os.WriteFile(fifo, nil, 0) })
	defer noChild.Stop()
	alive, err := os.Open(fifo)
	testkit.Check(t, err)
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
