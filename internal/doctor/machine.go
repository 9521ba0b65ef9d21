package doctor

import (
	"context"
	"errors"

	"club/internal/docker"
	"club/internal/host"
	"club/internal/launch"
	"club/internal/switcher"
	"club/internal/topology"
	"club/internal/variant"
)

// Machine is everything that the doctor looks at.
type Machine struct {
	Rig    topology.Rig
	RigErr error

	Docker    docker.Info
	DockerErr error
	// CDI is whether launches would request cards through CDI.
	CDI bool
	// OwnPIDs are the processes of club's containers.
	OwnPIDs []int
	Slots   []switcher.Status

	// These hold downloads, Docker's images, and its volumes with the compile caches.
	WeightsDisk, ImageDisk, VolumeDisk Disk
	// ModelDirErr tells of a MODEL_DIR that is set but missing or empty.
	ModelDirErr error

	Variants       int
	BrokenVariants []error
}

// Disk is the room left where a folder is.
type Disk struct {
	Path  string
	Free  topology.Bytes
	Known bool
}

func diskOf(path string) Disk {
	free, known := host.FreeDisk(path)
	return Disk{Path: path, Free: topology.Bytes(free), Known: known}
}

// Observe looks at this machine. Without Docker, s is nil and dockerErr says why.
func Observe(ctx context.Context, planner *launch.Planner, s *switcher.Switcher, dockerErr error) Machine {
	m := Machine{DockerErr: dockerErr, WeightsDisk: diskOf(planner.Store.Cache)}
	m.Rig, m.RigErr = planner.Rig(ctx)
	if _, chosen := planner.Settings.Lookup("MODEL_DIR"); chosen {
		m.ModelDirErr = planner.Store.CheckModelDir()
	}
	for _, name := range planner.Registry.Names() {
		m.Variants++
		if _, err := planner.Registry.Resolve(name, planner.Settings, variant.Overrides{}); err != nil {
			m.BrokenVariants = append(m.BrokenVariants, err)
		}
	}
	if dockerErr == nil {
		m.DockerErr = m.observeDocker(ctx, s)
		m.CDI = planner.HostOf(m.Docker, nil).CDI
		m.ImageDisk, m.VolumeDisk = diskOf(m.Docker.ImageDir), diskOf(m.Docker.VolumeDir)
	}
	return m
}

func (m *Machine) observeDocker(ctx context.Context, s *switcher.Switcher) error {
	info, err := s.Docker.Info(ctx)
	if err != nil {
		return err
	}
	m.Docker = info
	containers, listErr := s.Docker.List(ctx)
	for _, c := range containers {
		if (c.Running || c.Parked) && c.Labels[launch.SlotLabel] != "" {
			pids, _ := s.Docker.PIDs(ctx, c.ID) // it may just have stopped
			m.OwnPIDs = append(m.OwnPIDs, pids...)
		}
	}
	m.Slots, err = s.StatusOfAll(ctx)
	return errors.Join(listErr, err)
}
