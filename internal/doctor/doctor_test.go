package doctor

import (
	"errors"
	"strings"
	"testing"

	"club/internal/docker"
	"club/internal/remedy"
	"club/internal/switcher"
	"club/internal/testkit/rigtest"
	"club/internal/topology"
	"club/internal/verify"
)

const enginePID = 7

func healthy() Machine {
	disk := Disk{Path: "/data", Free: 500 * topology.GiB, Known: true}
	m := Machine{
		Rig: rigtest.NVLink(), Docker: docker.Info{Version: "28.0", ClassicGPUs: true},
		WeightsDisk: disk, ImageDisk: disk, VolumeDisk: disk,
		OwnPIDs: []int{enginePID}, Slots: []switcher.Status{{Variant: "dual", State: switcher.Serving}},
	}
	// A stale spec does no harm while nothing uses it.
	m.Docker.CDISpec = docker.CDISpec{Path: "/etc/cdi/nvidia.yaml", Missing: "/usr/lib/libcuda.so.550.67"}
	hold(&m, topology.Holder{PID: enginePID, Name: "VLLM", Memory: 21 * topology.GiB})
	return m
}

func hold(m *Machine, holder topology.Holder) {
	m.Rig.Cards[0].Used += holder.Memory
	m.Rig.Cards[0].Holders = append(m.Rig.Cards[0].Holders, holder)
}

func TestAHealthyMachinePassesEverything(t *testing.T) {
	for _, check := range Examine(healthy()).Checks {
		if check.Result != verify.Pass {
			t.Errorf("%+v", check)
		}
	}
}

func TestEachFaultHasOneFindingWithARemedy(t *testing.T) {
	broken := remedy.Attach(errors.New("it is broken"), "mend it")
	xorg := topology.Holder{PID: 1, Name: "Xorg", Memory: 1300 * topology.MiB}
	full := Disk{Path: "/full", Free: topology.MiB, Known: true}
	cutOff := func(m *Machine) { m.Slots[0].Detail, m.Slots[0].Next = "a switch was cut off", "club recover" }
	for _, test := range []struct {
		name   string
		result verify.Result
		detail string
		fault  func(*Machine)
	}{
		{"driver", verify.Fail, "broken", func(m *Machine) { m.RigErr = broken }},
		{"driver", verify.Warn, "550.1 is too old", func(m *Machine) { m.Rig.Driver = "550.1" }},
		{"docker", verify.Fail, "broken", func(m *Machine) { m.DockerErr = broken }},
		{"toolkit", verify.Fail, "toolkit", func(m *Machine) { m.Docker.ClassicGPUs = false }},
		{"toolkit", verify.Fail, "CDI", func(m *Machine) { m.CDI, m.Docker.CDISpec = true, docker.CDISpec{} }},
		{"toolkit", verify.Fail, "stale", func(m *Machine) { m.Docker.CDISpec.Preferred = true }},
		{"toolkit", verify.Fail, "stale", func(m *Machine) { m.CDI, m.Docker.CDIGPUs = true, true }},
		{"disk", verify.Warn, "for weights", func(m *Machine) { m.WeightsDisk.Free = 10 * topology.GiB }},
		{"disk", verify.Fail, "for images and caches", func(m *Machine) { m.ImageDisk.Free = topology.MiB }},
		{"disk", verify.Fail, "for images in /full", func(m *Machine) { m.ImageDisk = full }},
		{"disk", verify.Fail, "for caches in /full", func(m *Machine) { m.VolumeDisk = full }},
		{"disk", verify.Warn, "broken", func(m *Machine) { m.ModelDirErr = broken }},
		{"links", verify.Warn, "2 of 4 links", func(m *Machine) { m.Rig.Pairs[0].NVLinks = 2 }},
		{"vram", verify.Warn, "Xorg", func(m *Machine) { hold(m, xorg) }},
		{"variants", verify.Warn, "broken", func(m *Machine) { m.BrokenVariants = []error{broken, broken} }},
		{"server", verify.Warn, "cut off", cutOff},
	} {
		m := healthy()
		test.fault(&m)
		report := Examine(m)
		var found []Check
		for _, check := range report.Checks {
			if check.Result == verify.Warn || check.Result == verify.Fail {
				found = append(found, check)
			}
		}
		if len(found) != 1 || found[0].Name != test.name || found[0].Result != test.result ||
			!strings.Contains(found[0].Detail, test.detail) || found[0].Remedy == "" ||
			report.OK != (test.result == verify.Warn) {
			t.Errorf("want %s to %s with %q, got %+v", test.name, test.result, test.detail, found)
		}
	}
}
