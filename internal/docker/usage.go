package docker

import (
	"context"

	"github.com/docker/docker/api/types"
)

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
