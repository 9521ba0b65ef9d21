package topology

import (
	"math"
	"slices"
	"testing"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
	"github.com/google/go-cmp/cmp"

	"club/internal/testkit"
)

func queried(t *testing.T, driver *fakeDriver) Rig {
	t.Helper()
	answer := queryRig(driver)
	if answer.Failure != nil {
		t.Fatal(answer.Failure)
	}
	return *answer.Rig
}

func TestQueryReadsACard(t *testing.T) {
	driver := newFakeDriver(1)
	driver.cards[0].mode = nvml.GPU_VIRTUALIZATION_MODE_PASSTHROUGH
	driver.cards[0].processes = []nvml.ProcessInfo{
		{Pid: 10, UsedGpuMemory: 100 << 20},
		{Pid: 30, UsedGpuMemory: math.MaxUint64}, {Pid: 20, UsedGpuMemory: 900 << 20},
	}
	want := Rig{Driver: "575.57.08", CUDA: "12.9", VM: new(true), Pairs: []Pair{}, Cards: []Card{{
		UUID: "GPU-f0", Name: "RTX 3090", ComputeCapability: "8.6",
		Memory: 24 * GiB, Used: GiB, Reserved: 400 * MiB,
		Holders: []Holder{{20, "VLLM::Worker_TP0", 900 * MiB}, {10, "chrome", 100 * MiB}, {PID: 30}},
		BusID:   "0000:0a:00.0", PCIe: PCIe{Width: 8, MaxWidth: 16, Generation: 1, MaxGeneration: 4},
		BAR1: 256 * MiB, NUMANode: new(1), CPUAffinity: "0-3,5,63-65", PowerLimitWatts: 265,
	}}}
	testkit.Equal(t, want, queried(t, driver))
}

func TestFreeMemoryIsTheSameOnAnOldDriver(t *testing.T) {
	for _, driver := range []*fakeDriver{newFakeDriver(1), newFakeDriver(1).old()} {
		if got, want := queried(t, driver).Cards[0].Free(), 23*GiB-400*MiB; got != want {
			t.Errorf("free = %s, want %s, lacking %v", got, want, driver.lacks)
		}
	}
}

func TestWhatTheDriverDoesNotSupportIsUnknown(t *testing.T) {
	got := queried(t, newFakeDriver(2).refusing(nvml.ERROR_NOT_SUPPORTED, "*"))
	want := Card{Index: 1, UUID: "GPU-f1", Memory: 24 * GiB, Used: GiB + 400*MiB}
	if diff := cmp.Diff(want, got.Cards[1]) + cmp.Diff([]Pair{{A: 0, B: 1}}, got.Pairs); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestQueryTracesLinks(t *testing.T) {
	bridged := Pair{A: 0, B: 1, NVLinks: 4, Path: "PHB", PeerAccess: new(true)}
	unbridged := Pair{A: 0, B: 1, Path: "PHB", PeerAccess: new(false)}
	switched := Pair{A: 0, B: 1, NVLinks: 12, NVSwitch: true, Path: "PHB", PeerAccess: new(true)}
	const unsupported = nvml.ERROR_NOT_SUPPORTED
	halfSeated := newFakeDriver(2).bridge(0, 1)
	halfSeated.cards[1].links = []int{0, 0}
	hiddenPartners := newFakeDriver(4).bridge(0, 2).bridge(1, 3)
	hiddenPartners.cards = hiddenPartners.cards[:2]

	tests := map[string]struct {
		driver *fakeDriver
		want   []Pair
		notes  int
	}{
		"no bridge":               {newFakeDriver(2), []Pair{unbridged}, 0},
		"bridge":                  {newFakeDriver(2).bridge(0, 1), []Pair{bridged}, 0},
		"bridge on an old driver": {newFakeDriver(2).bridge(0, 1).old(), []Pair{bridged}, 0},
		"bridge with its far end untold": {
			newFakeDriver(2).bridge(0, 1).refusing(unsupported, "remote"), []Pair{bridged}, 0,
		},
		"links that cannot be traced": {newFakeDriver(2).bridge(0, 1).refusing(nvml.ERROR_UNKNOWN, "remote", "peer"),
			[]Pair{{A: 0, B: 1, Path: "PHB"}}, 2},
		"half seated": {
			halfSeated, []Pair{{A: 0, B: 1, NVLinks: 2, Path: "PHB", PeerAccess: new(true)}}, 0,
		},
		"bridged to cards not given": {hiddenPartners, []Pair{unbridged}, 0},
		"NVSwitch":                   {newFakeDriver(2).nvswitch(), []Pair{switched}, 0},
		"NVSwitch in a VM": {
			newFakeDriver(2).nvswitch().refusing(unsupported, "remote"), []Pair{switched}, 0,
		},
		"NVSwitch on an old driver": {
			newFakeDriver(2).nvswitch().old(), []Pair{{A: 0, B: 1, NVLinks: 12, Path: "PHB", PeerAccess: new(true)}}, 0,
		},
		"crossed pairs": {newFakeDriver(4).bridge(0, 2).bridge(1, 3), []Pair{
			unbridged,
			{A: 0, B: 2, NVLinks: 4, Path: "NODE", PeerAccess: new(true)},
			{A: 0, B: 3, Path: "NODE", PeerAccess: new(false)},
			{A: 1, B: 2, Path: "NODE", PeerAccess: new(false)},
			{A: 1, B: 3, NVLinks: 4, Path: "NODE", PeerAccess: new(true)},
			{A: 2, B: 3, Path: "PHB", PeerAccess: new(false)},
		}, 0},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			got := queried(t, test.driver)
			testkit.Equal(t, test.want, got.Pairs)
			if len(got.Notes) != test.notes || test.notes > 0 && !slices.Contains(got.Warnings(), got.Notes[0]) {
				t.Errorf("notes = %q, want %d, also among the warnings", got.Notes, test.notes)
			}
		})
	}
}
