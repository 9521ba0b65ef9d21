package bench

import (
	"context"
	"errors"
	"testing"
	"time"

	"club/internal/launch"
	"club/internal/measure"
	"club/internal/testkit"
	"club/internal/testkit/rigtest"
	"club/internal/testkit/standin"
	"club/internal/topology"
)

// fakeMeter finds that any work takes each card 4 J in 2 s, or fails.
type fakeMeter struct {
	err  error
	open int
}

func (m *fakeMeter) Meter(_ context.Context, cards []topology.Card, work func()) (topology.Energy, error) {
	work()
	if m.err != nil {
		return topology.Energy{}, m.err
	}
	return topology.Energy{Joules: 4 * float64(len(cards)), Time: 2 * time.Second}, nil
}

func (m *fakeMeter) Close() { m.open-- }

func serveOn(t *testing.T, rig topology.Rig, meter *fakeMeter) *measure.Server {
	server := serve(t, standin.Config{}, nil)
	server.Probe = func(context.Context) (topology.Rig, error) { return rig, nil }
	server.NewMeter = func() measure.Meter {
		meter.open++
		return meter
	}
	return server
}

func TestEfficiencyIsOfTheVariantsCards(t *testing.T) {
	rig, meter := rigtest.NVLink(), &fakeMeter{}
	server := serveOn(t, rig, meter)
	server.Launch = &launch.Identity{Cards: []string{rig.Cards[1].ID()}}
	got := map[string][2]float64{}
	for _, options := range []Options{briefSession("code prefill-10k"), briefSession("generation session", 2)} {
		run := Run(t.Context(), server, options, silent)
		for _, shape := range options.Shapes {
			got[shape] = [2]float64{find(run, shape, "efficiency").Mean, find(run, shape, "power").Mean}
		}
	}
	want := map[string][2]float64{"code": {1, 2}, "prefill-10k": {400, 2}, "generation": {2, 2}, "session": {16, 2}}
	testkit.Equal(t, want, got)
	testkit.Equal(t, 0, meter.open)
}

func TestAnotherServersPowerIsOfAllCards(t *testing.T) {
	run := Run(t.Context(), serveOn(t, rigtest.NVLink(), &fakeMeter{}), briefSession("code"), silent)
	if find(run, "code", "power").Mean != 4 || !noted(run, "of all 2 cards") {
		t.Errorf("got %+v", run)
	}
}

func TestUnknownEnergyGivesNoFigure(t *testing.T) {
	for name, tt := range map[string]struct {
		rig   topology.Rig
		noted bool
	}{"the meter fails": {rigtest.OneCard(), true}, "no cards": {rigtest.CPU(), false}} {
		t.Run(name, func(t *testing.T) {
			server := serveOn(t, tt.rig, &fakeMeter{err: errors.New("too brief")})
			run := Run(t.Context(), server, briefSession("code"), silent)
			invented := measured(run, "efficiency") != nil || measured(run, "power") != nil
			if invented || measured(run, "wall") == nil || noted(run, "too brief") != tt.noted {
				t.Errorf("got %+v", run)
			}
		})
	}
}
