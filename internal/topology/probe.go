package topology

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"club/internal/remedy"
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
	if !machine.hasCards() {
		return machine.complete(Rig{Cards: []Card{}, Pairs: []Pair{}}), nil
	}
	start := time.Now()
	rig, err := askDriver(ctx)
	logProbe("rig", start, err)
	if err != nil {
		return Rig{}, explain(err, machine)
	}
	return machine.complete(rig), nil
}

func logProbe(of string, start time.Time, err error) {
	status := "ok"
	if err != nil {
		status = err.Error()
	}
	slog.Debug("nvml", "probe", of, "status", status, "took", time.Since(start).Round(time.Microsecond))
}

// NVML runs in a child process because a cgo call cannot be cancelled, and a
// sick driver can hang or crash its caller.

// childMarker is set in the environment of the child, to its role.
const childMarker = "CLUB_NVML_PROBE"

const probeRole, monitorRole = "1", "monitor"

// reply is the last line of the child's output.
type reply struct {
	Rig     *Rig         `json:"rig,omitempty"`
	Failure *driverError `json:"failure,omitempty"`
}

// ServeProbe must be the first call in main. It returns at once, unless this
// process is the child of Probe or a Monitor, which answers and exits.
func ServeProbe() {
	switch os.Getenv(childMarker) {
	case "":
		return
	case monitorRole:
		serveUsage(openNVML(), os.Stdin, os.Stdout)
		os.Exit(0)
	}
	startWatchdog()
	if writeReply(os.Stdout, queryRig(openNVML())) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// startWatchdog ends a hung child, which nobody else would if its parent was killed.
func startWatchdog() *time.Timer { return time.AfterFunc(2*ProbeDeadline, func() { os.Exit(1) }) }

// childCommand leaves the killing to its caller: os/exec might do so only after our own exit.
func childCommand(ctx context.Context, role string) (*exec.Cmd, error) {
	if os.Getenv(childMarker) != "" {
		return nil, errors.New("probe the cards: this program does not call topology.ServeProbe first")
	}
	// /proc/self/exe is this very binary, even after an upgrade has replaced it.
	child := exec.CommandContext(context.WithoutCancel(ctx), "/proc/self/exe")
	child.Env = append(os.Environ(), childMarker+"="+role)
	// Its own group keeps Ctrl-C and a hang-up from passing for a driver crash.
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return child, nil
}

func writeReply(parent io.Writer, answer reply) error {
	line, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	// The driver's library may have left a line of its own unfinished.
	_, err = fmt.Fprintf(parent, "\n%s", line)
	return err
}

func askChild(ctx context.Context, deadline time.Duration) (Rig, error) {
	child, err := childCommand(ctx, probeRole)
	if err != nil {
		return Rig{}, err
	}
	var stdout, stderr bytes.Buffer
	child.Stdout, child.Stderr = &stdout, &stderr
	if err := child.Start(); err != nil {
		return Rig{}, fmt.Errorf("start the probe of the cards: %w", err)
	}
	defer func() { _ = child.Process.Kill() }()

	// A process stuck in the kernel survives SIGKILL, so Wait may never return.
	exited := make(chan error, 1)
	go func() { exited <- child.Wait() }()
	select {
	case err := <-exited:
		return readReply(stdout.Bytes(), stderr.String(), err)
	case <-ctx.Done():
		return Rig{}, fmt.Errorf("probe the cards: %w", ctx.Err())
	case <-time.After(deadline):
		return Rig{}, remedy.Attach(fmt.Errorf("the NVIDIA driver did not answer within %s", deadline),
			"%s; a badly seated NVLink bridge can cause this", seeDriverLogs)
	}
}

func readReply(stdout []byte, stderr string, exit error) (Rig, error) {
	if exit != nil {
		what := fmt.Errorf("the NVIDIA driver crashed the probe: %w", exit)
		if firstLine, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n"); firstLine != "" {
			what = fmt.Errorf("%w: %.200q", what, firstLine)
		}
		return Rig{}, remedy.Attach(what, seeDriverLogs)
	}
	var answer reply
	err := json.Unmarshal(stdout[bytes.LastIndexByte(stdout, '\n')+1:], &answer)
	switch {
	case err == nil && answer.Failure != nil:
		return Rig{}, answer.Failure
	case err == nil && answer.Rig != nil:
		return *answer.Rig, nil
	default:
		return Rig{}, remedy.Attach(errors.New("the probe of the NVIDIA driver ended without an answer"), seeDriverLogs)
	}
}
