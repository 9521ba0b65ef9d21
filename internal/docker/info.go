package docker

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/system"
)

// Info describes the engine.
type Info struct {
	ID, Version string
	// VolumeDir and ImageDir are where it keeps those, or "" if not on this machine's disks.
	VolumeDir, ImageDir string
	// ClassicGPUs and CDIGPUs are the two ways it may offer NVIDIA cards.
	ClassicGPUs, CDIGPUs bool
	CDISpec              CDISpec
}

// Info asks the engine about itself.
func (c *Client) Info(ctx context.Context) (Info, error) {
	info, err := c.api.Info(ctx)
	if err != nil {
		return Info{}, failed("ask Docker about itself", err)
	}
	found := describe(info)
	found.ID = c.stableID(ctx, info)
	return found, nil
}

func describe(info system.Info) Info {
	found := Info{Version: info.ServerVersion}
	if !isDesktop(info) {
		found.VolumeDir, found.ImageDir = info.DockerRootDir, imageDir(info, os.DirFS("/"))
		found.CDISpec = cdiSpec(info)
	}
	// The hook alone is enough: Docker then takes requests for the nvidia driver.
	_, noHook := exec.LookPath("nvidia-container-runtime-hook")
	_, hasRuntime := info.Runtimes["nvidia"]
	found.ClassicGPUs = hasRuntime || noHook == nil
	found.CDIGPUs = found.CDISpec.Path != "" || listsCDICards(info)
	return found
}

// stableID names the engine the same way each time, as its lock needs. Podman
// makes up a new ID for every answer.
func (c *Client) stableID(ctx context.Context, info system.Info) string {
	if c.isPodman(ctx) {
		return fmt.Sprintf("podman-%.8x", sha256.Sum256([]byte(info.DockerRootDir)))
	}
	return info.ID
}

func (c *Client) isPodman(ctx context.Context) bool {
	version, _ := c.api.ServerVersion(ctx) // an engine that does not say is taken for Docker
	return slices.ContainsFunc(version.Components, func(part types.ComponentVersion) bool {
		return strings.HasPrefix(part.Name, "Podman")
	})
}
