package docker

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
)

// Pause freezes a container's processes.
func (c *Client) Pause(ctx context.Context, id string) error {
	return failed("pause the container", c.api.ContainerPause(ctx, id))
}

// Unpause lets them run again.
func (c *Client) Unpause(ctx context.Context, id string) error {
	return failed("unpause the container", c.api.ContainerUnpause(ctx, id))
}

// LeaveNetworks takes a container off all its networks, which frees its ports.
func (c *Client) LeaveNetworks(ctx context.Context, of Container) error {
	for _, name := range of.Networks {
		if err := c.api.NetworkDisconnect(ctx, name, of.ID, false); err != nil {
			return failed("leave the network "+name, err)
		}
	}
	return nil
}

// JoinNetworks puts a container back on those of its spec's networks that it has left.
func (c *Client) JoinNetworks(ctx context.Context, of Container, spec Spec) error {
	// Unused meanwhile, a network may have been pruned.
	if err := c.createNetworks(ctx, spec); err != nil {
		return err
	}
	isOn := func(n resource) bool { return slices.Contains(of.Networks, n.name) }
	return c.join(ctx, of.ID, without(spec.networks, isOn))
}

// CopyProgram puts an executable file at a path in a container.
func (c *Client) CopyProgram(ctx context.Context, id, path string, program []byte) error {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	err := writer.WriteHeader(&tar.Header{Name: strings.TrimPrefix(path, "/"), Mode: 0o755, Size: int64(len(program))})
	_, writeErr := writer.Write(program)
	if err := errors.Join(err, writeErr, writer.Close()); err != nil {
		return err
	}
	err = c.api.CopyToContainer(ctx, id, "/", &archive, container.CopyToContainerOptions{})
	return failed("copy "+path+" into the container", err)
}

// Memory is a container's use of the host's memory, in bytes.
type Memory struct {
	// Held leaves out cached files, which the kernel takes back when it needs to.
	Held int64
	// Limit is the container's own, or else the machine's memory.
	Limit int64
}

// Memory measures a container that is running or paused.
func (c *Client) Memory(ctx context.Context, id string) (Memory, error) {
	var stats container.StatsResponse
	reply, err := c.api.ContainerStatsOneShot(ctx, id)
	if err == nil {
		defer reply.Body.Close()
		err = json.NewDecoder(reply.Body).Decode(&stats)
	}
	// Both versions of cgroups have these names, and count shared and pinned memory under them.
	pages := stats.MemoryStats.Stats
	held := pages["active_anon"] + pages["inactive_anon"] + pages["unevictable"]
	return Memory{int64(held), int64(stats.MemoryStats.Limit)}, failed("measure the container's memory", err)
}
