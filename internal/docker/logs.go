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
	// Since leaves out what was written before it.
	Since time.Time
	// Tail is how many of the last lines to give, or 0 for all.
	Tail int
}

// Logs returns a container's standard output and error as one stream.
func (c *Client) Logs(ctx context.Context, of Container, options LogOptions) (io.ReadCloser, error) {
	request := container.LogsOptions{ShowStdout: true, ShowStderr: true, Follow: options.Follow}
	if !options.Since.IsZero() {
		request.Since = options.Since.Format(time.RFC3339Nano)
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
