package docker

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
)

// Listing is what Docker tells of every container at once.
type Listing struct {
	ID, Name string
	Labels   map[string]string
	Running  bool
	// Parked is paused and on no network. It holds no port then, and does not count as Running.
	Parked bool
	// Ports are those it publishes, or will once started.
	Ports []Port
	// Volumes are the named volumes that it mounts.
	Volumes []string
}

// Container is a container in full.
type Container struct {
	Listing
	ImageID          string
	Env              map[string]string
	Mounts           []Mount
	Created, Started time.Time
	// PID is its first process on the host, or 0.
	PID    int
	Paused bool
	// Networks are those that it is on, or will be once started.
	Networks []string
	// Restart is its restart policy, as Compose writes it.
	Restart string
	// Restarting is whether it has exited and its policy is about to start it again.
	Restarting bool
	ExitCode   int
	OOMKilled  bool
	// StartError is why Docker could not start it the last time, or "".
	StartError string
	// AutoRemove is whether stopping it deletes it.
	AutoRemove bool
	// HostNetwork is whether it listens on the host itself, with no ports to publish.
	HostNetwork bool
	Args        []string
	tty         bool
	finished    time.Time
}

// Port is a TCP port published on the host.
type Port struct {
	Bind string // "" is every address
	Host int
}

// IsNotFound reports whether an error says that a container or the like is gone.
func IsNotFound(err error) bool { return cerrdefs.IsNotFound(err) }

var runningStates = []string{container.StateRunning, container.StateRestarting, container.StatePaused}

// List returns every container, running or not, newest first.
func (c *Client) List(ctx context.Context) ([]Listing, error) {
	summaries, err := c.api.ContainerList(ctx, container.ListOptions{All: true})
	listings := make([]Listing, len(summaries))
	for i, summary := range summaries {
		listing := Listing{ID: summary.ID, Labels: summary.Labels, Volumes: namedVolumes(summary.Mounts)}
		onNetwork := summary.NetworkSettings != nil && len(summary.NetworkSettings.Networks) > 0
		listing.Parked = summary.State == container.StatePaused && !onNetwork
		listing.Running = slices.Contains(runningStates, summary.State) && !listing.Parked
		for _, name := range summary.Names {
			// The others are legacy links.
			if name := strings.TrimPrefix(name, "/"); !strings.Contains(name, "/") {
				listing.Name = name
			}
		}
		for _, port := range summary.Ports {
			if port.PublicPort != 0 && port.Type == "tcp" {
				listing.Ports = append(listing.Ports, Port{port.IP, int(port.PublicPort)})
			}
		}
		listings[i] = listing
	}
	return listings, failed("list containers", err)
}

// Inspect returns a container in full.
func (c *Client) Inspect(ctx context.Context, id string) (Container, error) {
	found, err := c.api.ContainerInspect(ctx, id)
	if err != nil {
		return Container{}, failed("inspect a container", err)
	}
	created, _ := time.Parse(time.RFC3339Nano, found.Created)
	started, _ := time.Parse(time.RFC3339Nano, found.State.StartedAt)
	finished, _ := time.Parse(time.RFC3339Nano, found.State.FinishedAt)
	networks := slices.Sorted(maps.Keys(found.NetworkSettings.Networks))
	parked := found.State.Paused && len(networks) == 0
	return Container{
		Listing: Listing{
			ID:      found.ID,
			Name:    strings.TrimPrefix(found.Name, "/"),
			Labels:  found.Config.Labels,
			Running: found.State.Running && !parked,
			Parked:  parked,
			Ports:   boundPorts(found.HostConfig),
			Volumes: namedVolumes(found.Mounts),
		},
		ImageID:     found.Image,
		Env:         envMap(found.Config.Env),
		Mounts:      hostMounts(found.Mounts, found.Config.Labels),
		Created:     created,
		Started:     started,
		PID:         found.State.Pid,
		Paused:      found.State.Paused,
		Networks:    networks,
		Restart:     formatRestart(found.HostConfig.RestartPolicy),
		Restarting:  found.State.Restarting,
		ExitCode:    found.State.ExitCode,
		OOMKilled:   found.State.OOMKilled,
		StartError:  found.State.Error,
		AutoRemove:  found.HostConfig.AutoRemove,
		HostNetwork: found.HostConfig.NetworkMode.IsHost(),
		Args:        found.Args,
		finished:    finished,
		tty:         found.Config.Tty,
	}, nil
}

// PIDs returns the host's process IDs of a running container.
func (c *Client) PIDs(ctx context.Context, id string) ([]int, error) {
	top, err := c.api.ContainerTop(ctx, id, nil)
	column := slices.Index(top.Titles, "PID")
	if err != nil || column < 0 {
		return nil, failed("list a container's processes", err)
	}
	var pids []int
	for _, process := range top.Processes {
		if pid, err := strconv.Atoi(process[column]); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids, nil
}

func boundPorts(host *container.HostConfig) []Port {
	var ports []Port
	for inner, bindings := range host.PortBindings {
		for _, binding := range bindings {
			if published, err := strconv.Atoi(binding.HostPort); err == nil && inner.Proto() == "tcp" {
				ports = append(ports, Port{binding.HostIP, published})
			}
		}
	}
	slices.SortFunc(ports, func(a, b Port) int { return a.Host - b.Host })
	return ports
}

func namedVolumes(mounts []container.MountPoint) []string {
	var names []string
	for _, mount := range mounts {
		if mount.Name != "" {
			names = append(names, mount.Name)
		}
	}
	return names
}

func hostMounts(points []container.MountPoint, labels map[string]string) []Mount {
	var mounts []Mount
	for _, point := range points {
		if point.Name == "" {
			source := hostSource(point, labels)
			mounts = append(mounts, Mount{Source: source, Target: point.Destination, ReadOnly: !point.RW})
		}
	}
	return mounts
}

// Project is the Compose project that a container belongs to, or "".
func (l Listing) Project() string { return l.Labels[projectLabel] }
