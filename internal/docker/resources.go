package docker

import (
	"context"
	"fmt"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/volume"

	"club/internal/remedy"
)

// MissingExternals returns an error for each external network and volume of a
// spec that does not exist.
func (c *Client) MissingExternals(ctx context.Context, spec Spec) []error {
	var missing []error
	note := func(kind, name string, err error) {
		if IsNotFound(err) {
			missing = append(missing, remedy.Attach(fmt.Errorf("the Docker %s %s does not exist", kind, name),
				"create it with: docker %s create %s", kind, name))
		} else if err != nil {
			missing = append(missing, failed("inspect the "+kind+" "+name, err))
		}
	}
	for _, n := range spec.networks {
		if n.external {
			_, err := c.api.NetworkInspect(ctx, n.name, network.InspectOptions{})
			note("network", n.name, err)
		}
	}
	for _, v := range spec.volumes {
		if v.external {
			_, err := c.api.VolumeInspect(ctx, v.name)
			note("volume", v.name, err)
		}
	}
	return missing
}

func (c *Client) createNetworks(ctx context.Context, spec Spec) error {
	for _, n := range spec.networks {
		if n.external {
			continue
		}
		_, err := c.api.NetworkInspect(ctx, n.name, network.InspectOptions{})
		if IsNotFound(err) {
			_, err = c.api.NetworkCreate(ctx, n.name, network.CreateOptions{Labels: n.labels})
		}
		if err != nil {
			return failed("create the network "+n.name, err)
		}
	}
	return nil
}

func (c *Client) createResources(ctx context.Context, spec Spec) error {
	if err := c.createNetworks(ctx, spec); err != nil {
		return err
	}
	for _, v := range spec.volumes {
		if v.external {
			continue
		}
		if _, err := c.api.VolumeCreate(ctx, volume.CreateOptions{Name: v.name, Labels: v.labels}); err != nil {
			return failed("create the volume "+v.name, err)
		}
	}
	return nil
}

// RemoveNetwork deletes the network that club made for a project, unless a
// container still uses it.
func (c *Client) RemoveNetwork(ctx context.Context, project string) error {
	found, err := c.api.NetworkInspect(ctx, project+"_default", network.InspectOptions{})
	if err != nil || len(found.Containers) > 0 || found.Labels[projectLabel] != project {
		return failed("inspect the network", ignoreGone(err))
	}
	return failed("remove the network "+found.Name, ignoreGone(c.api.NetworkRemove(ctx, found.ID)))
}

// Volume is a named volume.
type Volume struct {
	Name   string
	Labels map[string]string
}

// Volumes lists the volumes that have a label.
func (c *Client) Volumes(ctx context.Context, label string) ([]Volume, error) {
	list, err := c.api.VolumeList(ctx, volume.ListOptions{Filters: filters.NewArgs(filters.Arg("label", label))})
	volumes := make([]Volume, len(list.Volumes))
	for i, v := range list.Volumes {
		volumes[i] = Volume{Name: v.Name, Labels: v.Labels}
	}
	return volumes, failed("list volumes", err)
}

// RemoveVolume deletes a volume. Docker refuses if a container mounts it.
func (c *Client) RemoveVolume(ctx context.Context, name string) error {
	return failed("remove the volume "+name, ignoreGone(c.api.VolumeRemove(ctx, name, false)))
}

// VolumeSizes returns the bytes in each volume, by name, where Docker can tell.
func (c *Client) VolumeSizes(ctx context.Context) map[string]int64 {
	usage, _ := c.api.DiskUsage(ctx, types.DiskUsageOptions{Types: []types.DiskUsageObject{types.VolumeObject}})
	sizes := map[string]int64{}
	for _, volume := range usage.Volumes {
		if volume.UsageData != nil {
			sizes[volume.Name] = max(0, volume.UsageData.Size)
		}
	}
	return sizes
}
