package docker

import (
	"context"
	"io"
	"strconv"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"
)

// LogOptions choose a part of a container's log.
type LogOptions struct {
	// Follow goes on until the container stops.
	Follow bool
	// LastRun leaves out what was written before the container last started.
	LastRun bool
	// Tail is how many of the last lines to give, or 0 for all.
	Tail int
}

// Logs returns a container's standard output and error as one stream.
func (c *Client) Logs(ctx context.Context, of Container, options LogOptions) (io.ReadCloser, error) {
	request := container.LogsOptions{ShowStdout: true, ShowStderr: true, Follow: options.Follow}
	if options.LastRun && !of.Started.IsZero() {
		request.Since = of.lastRunBegan().Format(time.RFC3339Nano)
	}
	if options.Tail > 0 {
		request.Tail = strconv.Itoa(options.Tail)
	}
	stream, err := c.api.ContainerLogs(ctx, of.ID, request)
	if err != nil || of.tty {
		return stream, failed("read the container's log", err)
	}
	reader, writer := io.Pipe()
	go func() {
		defer stream.Close()
		_, err := stdcopy.StdCopy(writer, writer, stream)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

// lastRunBegan is a little before Started, which Docker notes only once the
// process runs and may have written its first lines, or its only one.
func (c Container) lastRunBegan() time.Time {
	began := c.Started.Add(-2 * time.Second)
	if c.Running && !c.Restarting && c.finished.After(began) && c.finished.Before(c.Started) {
		return c.finished
	}
	return began
}
