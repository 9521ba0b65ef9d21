package topology

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"club/internal/testkit"
)

func (c *fakeCard) GetPowerUsage() (uint32, nvml.Return) { return 230_400, c.answer("draw") }

func (c *fakeCard) GetTotalEnergyConsumption() (uint64, nvml.Return) {
	return 5_000_500, c.answer("energy")
}

func (c *fakeCard) GetUtilizationRates() (nvml.Utilization, nvml.Return) {
	return nvml.Utilization{Gpu: 97}, c.answer("load")
}

func (c *fakeCard) GetTemperature(nvml.TemperatureSensors) (uint32, nvml.Return) {
	return 71, c.answer("heat")
}

func monitorWith(t *testing.T, fault string) *Monitor {
	t.Helper()
	t.Setenv(childFault, fault)
	m := &Monitor{machine: system{deviceNodes: true}, deadline: ProbeDeadline}
	t.Cleanup(m.Close)
	return m
}

func TestMonitorKeepsOneChild(t *testing.T) {
	m := monitorWith(t, "usage")
	want := Usage{
		Index: 1, UUID: "GPU-f1", Name: "RTX 3090", LoadPercent: new(97),
		Memory: 24 * GiB, Used: GiB, PowerLimitWatts: 265, Celsius: new(71), Joules: 5000.5,
	}
	children := map[int]bool{}
	for range 3 {
		cards, err := m.Read(t.Context())
		if err != nil || len(cards) != 2 {
			t.Fatalf("got %v, %v", cards, err)
		}
		testkit.Equal(t, want, cards[1])
		children[m.child.Process.Pid] = true
	}
	if len(children) != 1 {
		t.Errorf("%d children were started", len(children))
	}
	m.Close()
	if m.child.ProcessState == nil {
		t.Error("the child outlived Close")
	}
}

func TestEachProbeIsLogged(t *testing.T) {
	log, desktop := testkit.DebugLog(t), files{firstCard: vga}
	testkit.Must(probeFake(t, desktop, newFakeDriver(1)))(t)
	_, _ = probeFake(t, desktop, newFakeDriver(0))
	testkit.Must(monitorWith(t, "usage").Read(t.Context()))(t)
	testkit.Equal(t, []string{
		"nvml probe=rig status=ok",
		`nvml probe=rig status="count the cards: this machine has an NVIDIA card, but the driver lists none"`,
		"nvml probe=usage status=ok",
	}, log())
}

func TestMonitorFaultsAreFinal(t *testing.T) {
	faults := map[string]string{"hang": "did not answer", "crash": "crashed", "lost": "fallen off the bus"}
	for fault, want := range faults {
		t.Run(fault, func(t *testing.T) {
			m := monitorWith(t, fault)
			if fault == "hang" {
				m.deadline = 200 * time.Millisecond
				cancelled, cancel := context.WithCancel(t.Context())
				cancel()
				if _, err := m.Read(cancelled); !errors.Is(err, context.Canceled) {
					t.Fatalf("got %v, want the cancellation", err)
				}
			}
			for range 2 {
				if _, err := m.Read(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}
		})
	}
}
