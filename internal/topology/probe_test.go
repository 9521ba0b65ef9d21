package topology

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"club/internal/remedy"
	"club/internal/testkit"
)

// files maps paths under a machine's root to their text.
type files map[string]string

const (
	firstCard  = "sys/bus/pci/devices/0000:0a:00.0/uevent"
	secondCard = "sys/bus/pci/devices/0000:0b:00.0/uevent"
	vga        = "PCI_CLASS=30000\nPCI_ID=10DE:2204\n"
	wslKernel  = "6.6.87.2-microsoft-standard-WSL2\n"
	wslNVML    = "usr/lib/wsl/lib/libnvidia-ml.so.1"
)

// probeFake takes the driver's answer through the child's encoding.
func probeFake(t *testing.T, machine files, driver *fakeDriver) (Rig, error) {
	root := fstest.MapFS{}
	for name, text := range machine {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return probe(t.Context(), root, func(context.Context) (Rig, error) {
		var pipe bytes.Buffer
		err := writeReply(&pipe, queryRig(driver))
		return readReply(pipe.Bytes(), "", err)
	})
}

func failingInit(code nvml.Return) *fakeDriver { return &fakeDriver{initError: code} }

func TestProbeFindsWhatTheMachineOffers(t *testing.T) {
	noDriver := failingInit(nvml.ERROR_LIBRARY_NOT_FOUND)
	wslDriver := newFakeDriver(2).refusing(nvml.ERROR_UNKNOWN, "path", "peer", "cpus").
		refusing(nvml.ERROR_NOT_SUPPORTED, "link", "processes")
	tests := map[string]struct {
		machine  files
		driver   *fakeDriver
		cards    int
		note     string
		vm, wsl2 bool
	}{
		"nothing": {machine: files{}, driver: noDriver},
		"a VM": {
			machine: files{"proc/cpuinfo": "processor\t: 0\nflags\t\t: fpu hypervisor avx\n"},
			driver:  noDriver, vm: true,
		},
		"other makers' cards":  {machine: files{firstCard: "PCI_CLASS=30000\nPCI_ID=1002:744C\n"}, driver: noDriver},
		"an NVIDIA audio chip": {machine: files{firstCard: "PCI_CLASS=40300\nPCI_ID=10DE:1AEF\n"}, driver: noDriver},
		"a leftover driver": {
			machine: files{"dev/nvidiactl": ""}, driver: failingInit(nvml.ERROR_DRIVER_NOT_LOADED),
		},
		"WSL2 on other makers'": {machine: files{"dev/dxg": ""}, driver: noDriver, vm: true, wsl2: true},
		"a card kept for a VM": {
			machine: files{firstCard: "DRIVER=vfio-pci\n" + vga}, driver: noDriver, note: "0000:0a:00.0 is set aside",
		},
		"a container without": {
			machine: files{firstCard: vga, ".dockerenv": ""}, driver: noDriver, note: "not passed into this container",
		},
		"LXC without": {
			machine: files{firstCard: vga, "run/systemd/container": "lxc\n"},
			driver:  noDriver, note: "not passed into this container",
		},

		"two cards": {machine: files{firstCard: vga, secondCard: vga}, driver: newFakeDriver(2), cards: 2},
		"a 3D controller": {
			machine: files{firstCard: "PCI_CLASS=30200\nPCI_ID=10DE:2330\n"}, driver: newFakeDriver(1), cards: 1,
		},
		"device nodes and no bus": {machine: files{"dev/nvidia0": ""}, driver: newFakeDriver(1), cards: 1},
		"a container given one": {
			machine: files{firstCard: vga, secondCard: vga, ".dockerenv": "", "dev/nvidia0": ""},
			driver:  newFakeDriver(1), cards: 1,
		},
		"one of two does not show": {
			machine: files{firstCard: vga, secondCard: vga},
			driver:  newFakeDriver(1), cards: 1, note: "0000:0b:00.0 is not listed",
		},
		"WSL2": {
			machine: files{
				"dev/dxg": "", wslNVML: "", "proc/sys/kernel/osrelease": wslKernel, "run/systemd/container": "wsl\n",
			},
			driver: wslDriver, cards: 2, vm: true, wsl2: true,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			rig, err := probeFake(t, test.machine, test.driver)
			testkit.Check(t, err)
			if rig.Format != Format || len(rig.Cards) != test.cards || *rig.VM != test.vm || *rig.WSL2 != test.wsl2 {
				t.Errorf("got format %d, %d cards, VM %t, WSL2 %t", rig.Format, len(rig.Cards), *rig.VM, *rig.WSL2)
			}
			notes := strings.Join(rig.Notes, "\n")
			if !strings.Contains(notes, test.note) || test.note == "" && notes != "" {
				t.Errorf("notes = %q, want %q", notes, test.note)
			}
		})
	}
}

func TestUnifiedMemoryIsTheHosts(t *testing.T) {
	const meminfo = "MemTotal:   125829120 kB\nMemFree:  1024 kB\nMemAvailable:   104857600 kB\n"
	driver := newFakeDriver(1).refusing(nvml.ERROR_NOT_SUPPORTED, "nvmlDeviceGetMemoryInfo_v2", "memory")
	rig, err := probeFake(t, files{"dev/nvidia0": "", "proc/meminfo": meminfo}, driver)
	testkit.Check(t, err)
	if card := rig.Cards[0]; !card.UnifiedMemory || card.Memory != 120*GiB || card.Free() != 100*GiB {
		t.Errorf("got %+v", card)
	}
}

func TestASickDriverIsAnErrorWithARemedy(t *testing.T) {
	desktop, nouveau := files{firstCard: vga}, files{firstCard: "DRIVER=nouveau\n" + vga}
	container, wsl2 := files{"dev/nvidia0": "", ".dockerenv": ""}, files{"dev/dxg": "", wslNVML: ""}
	missing, notLoaded := failingInit(nvml.ERROR_LIBRARY_NOT_FOUND), failingInit(nvml.ERROR_DRIVER_NOT_LOADED)
	upgraded, forbidden := failingInit(nvml.ERROR_LIB_RM_VERSION_MISMATCH), failingInit(nvml.ERROR_NO_PERMISSION)
	lostAt := func(question string) *fakeDriver { return newFakeDriver(2).refusing(nvml.ERROR_GPU_IS_LOST, question) }
	badMemory := newFakeDriver(1).old().refusing(nvml.ERROR_UNKNOWN, "memory")
	badBridge := newFakeDriver(2).bridge(0, 1).refusing(nvml.ERROR_TIMEOUT, "link")
	tests := map[string]struct {
		machine      files
		driver       *fakeDriver
		want, remedy string
		sentinel     error
	}{
		"not installed":      {desktop, missing, "libnvidia-ml.so.1", "install the NVIDIA driver", nil},
		"not in a container": {container, missing, "libnvidia-ml.so.1", "--gpus all", nil},
		"nouveau":            {nouveau, notLoaded, "not loaded", "modprobe", nil},
		"not loaded in WSL2": {wsl2, notLoaded, "not loaded", "Windows", nil},
		"upgraded":           {desktop, upgraded, "version mismatch", "reboot", ErrDriverMismatch},
		"no permission":      {desktop, forbidden, "open the NVIDIA driver", "video group", nil},
		"lists no card":      {desktop, newFakeDriver(0), "lists none", "dmesg", nil},
		"lost before":        {desktop, lostAt("handle"), "open card 0", "off and on", ErrGPULost},
		"lost meanwhile":     {desktop, lostAt("peer"), "read card 0", "off and on", ErrGPULost},
		"unreadable memory":  {desktop, badMemory, "memory of card 0", "dmesg", nil},
		"unreadable bridge":  {desktop, badBridge, "NVLink 0 of card 0", "dmesg", nil},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := probeFake(t, test.machine, test.driver)
			expectFailure(t, err, test.want, test.remedy)
			for _, sentinel := range []error{ErrDriverMismatch, ErrGPULost} {
				if errors.Is(err, sentinel) != errors.Is(test.sentinel, sentinel) {
					t.Errorf("errors.Is(%v, %v) = %t", err, sentinel, errors.Is(err, sentinel))
				}
			}
		})
	}
}

func expectFailure(t *testing.T, err error, want, next string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(remedy.Of(err), next) {
		t.Errorf("got %v with remedy %q, want %q with %q", err, remedy.Of(err), want, next)
	}
}
