package docker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"
)

// MaxAnswer bounds what Ask and Exec take from a command.
const MaxAnswer = 16 << 20

// Ask runs a command in a throwaway container of an image, without a network,
// and returns its standard output.
func (c *Client) Ask(ctx context.Context, image string, command ...string) ([]byte, error) {
	config := &container.Config{Image: image, Entrypoint: command[:1], Cmd: command[1:]}
	config.Healthcheck = &container.HealthConfig{Test: []string{"NONE"}}
	// AutoRemove clears up even if club is killed meanwhile.
	host := &container.HostConfig{NetworkMode: "none", AutoRemove: true}
	created, err := c.api.ContainerCreate(context.WithoutCancel(ctx), config, host, nil, nil, "")
	if err != nil {
		return nil, failed("create a container of "+image, err)
	}
	defer c.Remove(context.WithoutCancel(ctx), created.ID) //nolint:errcheck // it has mostly removed itself

	options := container.AttachOptions{Stream: true, Stdout: true, Stderr: true}
	start := time.Now()
	stream, err := c.api.ContainerAttach(ctx, created.ID, options)
	logAttach("/containers/"+created.ID+"/attach", start, err)
	if err != nil {
		return nil, failed("attach to a container of "+image, err)
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	exits, errs := c.api.ContainerWait(waiting, created.ID, container.WaitConditionNextExit)
	if err := c.Start(ctx, created.ID); err != nil {
		return nil, err
	}
	return readOutput(ctx, command[0], stream.Reader, func() (int, error) {
		select {
		case exit := <-exits:
			return int(exit.StatusCode), nil
		case err := <-errs:
			return 0, failed("watch the container", err)
		}
	})
}

// Exec runs a command in a running container and returns its standard output.
func (c *Client) Exec(ctx context.Context, id string, command ...string) ([]byte, error) {
	options := container.ExecOptions{Cmd: command, AttachStdout: true, AttachStderr: true}
	created, err := c.api.ContainerExecCreate(ctx, id, options)
	if err != nil {
		return nil, failed("run "+command[0], err)
	}
	start := time.Now()
	stream, err := c.api.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{})
	logAttach("/exec/"+created.ID+"/start", start, err)
	if err != nil {
		return nil, failed("run "+command[0], err)
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	return readOutput(ctx, command[0], stream.Reader, func() (int, error) {
		ended, err := c.api.ContainerExecInspect(ctx, created.ID)
		return ended.ExitCode, failed("run "+command[0], err)
	})
}

func readOutput(ctx context.Context, program string, stream io.Reader, exitCode func() (int, error)) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	limited := &io.LimitedReader{R: stream, N: MaxAnswer}
	_, err := stdcopy.StdCopy(&stdout, &stderr, limited)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case limited.N == 0:
		return nil, fmt.Errorf("%s wrote more than the limit of %d MiB", program, MaxAnswer>>20)
	}
	code, exitErr := exitCode()
	if err := errors.Join(err, exitErr); err != nil || code == 0 {
		return stdout.Bytes(), err
	}
	if stderr.Len() == 0 {
		stderr = stdout // where Docker says that there is no such program
	}
	said := strings.TrimSpace(stderr.String())
	lastLine := said[strings.LastIndexByte(said, '\n')+1:]
	return nil, fmt.Errorf("%s exited with code %d: %.300s", program, code, lastLine)
}
