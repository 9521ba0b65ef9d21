package doctor

import (
	"slices"

	"club/internal/topology"
	"club/internal/verify"
)

// About what one more variant needs: its weights, or its image and caches.
const (
	roomForGPU = 30 * topology.GiB
	roomForCPU = 1 * topology.GiB
)

func (m Machine) docker() []Check {
	if m.DockerErr != nil {
		return problem(verify.Fail, m.DockerErr)
	}
	return finding(verify.Pass, "Docker %s answers", m.Docker.Version)
}

func (m Machine) disk() []Check {
	checks := m.freeSpace(m.WeightsDisk, "weights",
		"remove models that you no longer use, or point HF_HOME at a larger disk")
	if m.ImageDisk.Path == m.VolumeDisk.Path {
		checks = append(checks, m.freeSpace(m.ImageDisk, "images and caches",
			"make room with: club prune, or: docker image prune -a")...)
	} else {
		checks = slices.Concat(checks,
			m.freeSpace(m.ImageDisk, "images", "make room with: docker image prune -a"),
			m.freeSpace(m.VolumeDisk, "caches", "make room with: club prune"))
	}
	if m.ModelDirErr != nil {
		checks = append(checks, advice(verify.Warn, "mount its disk, or correct MODEL_DIR", "%v", m.ModelDirErr)...)
	}
	return checks
}

func (m Machine) freeSpace(disk Disk, what, next string) []Check {
	switch {
	case !disk.Known:
		return finding(verify.NotApplicable, "cannot tell the room for %s", what)
	case disk.Free < roomForCPU:
		return advice(verify.Fail, next, "only %s is free for %s in %s", disk.Free, what, disk.Path)
	case disk.Free < roomForGPU && m.hasCards():
		return advice(verify.Warn, next, "%s is free for %s in %s, and a new variant can take %s",
			disk.Free, what, disk.Path, roomForGPU)
	}
	return finding(verify.Pass, "%s is free for %s in %s", disk.Free, what, disk.Path)
}

func (m Machine) variants() []Check {
	var checks []Check
	for _, err := range m.BrokenVariants {
		// One bad setting breaks many variants in the same way.
		if check := problem(verify.Warn, err)[0]; !slices.Contains(checks, check) {
			checks = append(checks, check)
		}
	}
	return orElse(checks, verify.Pass, "all %d can be read", m.Variants)
}

func (m Machine) server() []Check {
	var checks []Check
	for _, s := range m.Slots {
		switch {
		case s.Variant == "":
		case s.Next == "":
			checks = append(checks, finding(verify.Pass, "%s is %s", s.Variant, s.State)...)
		default:
			checks = append(checks, advice(verify.Warn, s.Next, "%s is %s: %s", s.Variant, s.State, s.Detail)...)
		}
	}
	return orElse(checks, verify.NotApplicable, "nothing is running")
}
