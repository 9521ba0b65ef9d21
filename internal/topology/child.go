package topology

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"club/internal/remedy"
)

// NVML runs in a child process because a cgo call cannot be cancelled, and a
// sick driver can hang or crash its caller.

// childMarker is set in the environment of the child.
const childMarker = "CLUB_NVML_PROBE"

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
	// Nobody else would end a hung child whose parent was killed.
	time.AfterFunc(2*ProbeDeadline, func() { os.Exit(1) })
	if err := writeReply(os.Stdout, queryRig(openNVML())); err != nil {
		os.Exit(1)
	}
	os.Exit(0)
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
	if os.Getenv(childMarker) != "" {
		return Rig{}, errors.New("probe the cards: this program does not call topology.ServeProbe first")
	}

	// /proc/self/exe is this very binary, even after an upgrade has replaced it.
	// The child is killed below: os/exec might do so only after our own exit.
	child := exec.CommandContext(context.WithoutCancel(ctx), "/proc/self/exe")
	child.Env = append(os.Environ(), childMarker+"=1")
	// Its own group keeps Ctrl-C and a hang-up from passing for a driver crash.
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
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
			"%s; a badly seated NVLink bridge can cause this", askTheKernel)
	}
}

func readReply(stdout []byte, stderr string, exit error) (Rig, error) {
	if exit != nil {
		what := fmt.Errorf("the NVIDIA driver crashed the probe: %w", exit)
		if firstLine, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n"); firstLine != "" {
			what = fmt.Errorf("%w: %.200q", what, firstLine)
		}
		return Rig{}, remedy.Attach(what, askTheKernel)
	}
	var answer reply
	err := json.Unmarshal(stdout[bytes.LastIndexByte(stdout, '\n')+1:], &answer)
	switch {
	case err == nil && answer.Failure != nil:
		return Rig{}, answer.Failure
	case err == nil && answer.Rig != nil:
		return *answer.Rig, nil
	default:
		return Rig{}, remedy.Attach(errors.New("the probe of the NVIDIA driver ended without an answer"), askTheKernel)
	}
}
