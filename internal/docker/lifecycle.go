package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/network"

	"club/internal/remedy"
)

// NoRestart is the policy under which a container that exits stays down.
const NoRestart = "no"

// Long enough for vLLM to unlink what it put in the host's /dev/shm.
const abortGraceSeconds = 5

// Create makes a spec's container under the given name, with further labels
// and without a restart policy. It returns the ID even if a later step fails.
func (c *Client) Create(ctx context.Context, spec Spec, name string, labels map[string]string) (string, error) {
	if err := c.createResources(ctx, spec); err != nil {
		return "", err
	}
	config := spec.config
	config.Labels = maps.Clone(config.Labels)
	maps.Copy(config.Labels, labels)

	if spec.host.IpcMode.IsHost() && c.isPodman(ctx) {
		spec.host.ShmSize = 0 // Docker ignores it then, and Podman refuses it
	}

	// Older engines take only one network at creation.
	first, others := &network.NetworkingConfig{}, spec.networks
	if len(others) > 0 {
		first.EndpointsConfig = map[string]*network.EndpointSettings{others[0].name: others[0].endpoint}
		others = others[1:]
	}
	created, err := c.api.ContainerCreate(ctx, &config, &spec.host, first, nil, name)
	if err != nil {
		return "", failed("create the container", err)
	}
	return created.ID, c.join(ctx, created.ID, others)
}

func (c *Client) join(ctx context.Context, id string, networks []resource) error {
	for _, n := range networks {
		if err := c.api.NetworkConnect(ctx, n.name, id, n.endpoint); err != nil {
			return failed("join the network "+n.name, err)
		}
	}
	return nil
}

// Start starts a container, unless it runs.
func (c *Client) Start(ctx context.Context, id string) error {
	return failed("start the container", c.api.ContainerStart(ctx, id, container.StartOptions{}))
}

// Stop returns once a container has stopped, after its grace period at most.
func (c *Client) Stop(ctx context.Context, id string) error {
	return failed("stop the container", ignoreGone(c.api.ContainerStop(ctx, id, container.StopOptions{})))
}

// Abort stops a container that has no work worth finishing.
func (c *Client) Abort(ctx context.Context, id string) error {
	options := container.StopOptions{Timeout: new(abortGraceSeconds)}
	return failed("stop the container", ignoreGone(c.api.ContainerStop(ctx, id, options)))
}

// Rename renames a container.
func (c *Client) Rename(ctx context.Context, id, name string) error {
	return failed("rename the container to "+name, c.api.ContainerRename(ctx, id, name))
}

// SetRestart sets a container's restart policy, given as Compose writes it.
func (c *Client) SetRestart(ctx context.Context, id, policy string) error {
	_, err := c.api.ContainerUpdate(ctx, id, container.UpdateConfig{RestartPolicy: parseRestart(policy)})
	if IsNotFound(err) {
		// A container that exists was not found: Podman 4 lacks this call.
		if now, missing := c.api.ContainerInspect(ctx, id); missing == nil {
			if formatRestart(now.HostConfig.RestartPolicy) == cmp.Or(policy, NoRestart) {
				return nil
			}
			return remedy.Attach(errors.New("this engine cannot change a container's restart policy, as in Podman 4"),
				`use a newer one, or put this in override.yaml: compose: {restart: "no"}`)
		}
	}
	return failed("set the restart policy", err)
}

// Remove deletes a container, running or not, and leaves its volumes.
func (c *Client) Remove(ctx context.Context, id string) error {
	err := c.api.ContainerRemove(ctx, id, container.RemoveOptions{Force: true})
	if cerrdefs.IsConflict(err) { // someone else is removing it
		return ignoreGone(waitResult(c.api.ContainerWait(ctx, id, container.WaitConditionRemoved)))
	}
	return failed("remove the container", ignoreGone(err))
}

// AwaitExit returns when a container is not running, even if its restart
// policy then starts it again.
func (c *Client) AwaitExit(ctx context.Context, id string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Subscribe first: an exit just before the look below is then not missed.
	exits, errs := c.api.ContainerWait(ctx, id, container.WaitConditionNextExit)
	if now, err := c.Inspect(ctx, id); err != nil || !now.Running || now.Restarting {
		return err
	}
	return waitResult(exits, errs)
}

func waitResult(results <-chan container.WaitResponse, errs <-chan error) error {
	select {
	case result := <-results:
		if result.Error != nil {
			return failed("watch the container", errors.New(result.Error.Message))
		}
		return nil
	case err := <-errs:
		return failed("watch the container", err)
	}
}

func ignoreGone(err error) error {
	if IsNotFound(err) {
		return nil
	}
	return err
}

func parseRestart(policy string) container.RestartPolicy {
	name, tries, _ := strings.Cut(policy, ":")
	count, _ := strconv.Atoi(tries)
	return container.RestartPolicy{Name: container.RestartPolicyMode(name), MaximumRetryCount: count}
}

func formatRestart(policy container.RestartPolicy) string {
	switch {
	case policy.IsNone():
		return NoRestart
	case policy.MaximumRetryCount > 0:
		return fmt.Sprintf("%s:%d", policy.Name, policy.MaximumRetryCount)
	}
	return string(policy.Name)
}
