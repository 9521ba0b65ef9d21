package gateway

import (
	"errors"
	"testing"
	"time"

	"club/internal/switcher"
)

func serving(variant string, since time.Time) queueState {
	backend := switcher.Backend{Status: switcher.Status{Variant: variant, State: switcher.Serving}}
	return queueState{backend: backend, serving: &upstream{Backend: backend}, since: since, used: since}
}

// Two clients each ask for their own variant without a pause, for ten hours.
func TestTwoClientsNeitherThrashNorStarve(t *testing.T) {
	const boot, day = 3 * time.Minute, 10 * time.Hour
	start := time.Unix(0, 0)
	s, state := scheduler{onDemand: true, failures: map[string]failure{}}, serving("a", start)
	other, served := map[string]string{"a": "b", "b": "a"}, map[string]time.Duration{}
	for now := start; now.Sub(start) < day; now = now.Add(time.Second) {
		state.inFlight, state.waiting = 1, []*request{{variant: other[state.backend.Variant]}}
		served[state.backend.Variant] += time.Second
		if next, _ := s.decide(state, now); next.kind == launching {
			if turn := now.Sub(state.since); turn > boot+time.Second {
				t.Fatalf("a turn took %s", turn)
			}
			now = now.Add(boot)
			s.record(outcome{action: next, took: boot}, now)
			state = serving(next.variant, now)
		}
	}
	if least := min(served["a"], served["b"]); least < day/4-boot {
		t.Errorf("they were served for %v", served)
	}
}

func TestAVariantThatHasGoneQuietYieldsEarly(t *testing.T) {
	start := time.Unix(0, 0)
	s, state := scheduler{onDemand: true, turn: 5 * time.Minute}, serving("a", start)
	state.waiting = []*request{{variant: "b"}, {variant: "c"}}
	early, _ := s.decide(state, start.Add(10*time.Second))
	later, _ := s.decide(state, start.Add(30*time.Second))
	if early.kind != nothing || later != (action{launching, "b"}) {
		t.Errorf("got %+v, then %+v", early, later)
	}
}

func TestAFailedVariantIsTriedAgainOnlyAfterAWhile(t *testing.T) {
	start := time.Unix(0, 0)
	s, state := scheduler{onDemand: true, failures: map[string]failure{}}, serving("a", start)
	s.record(outcome{action: action{launching, "b"}, err: errors.New("no")}, start)
	state.waiting = []*request{{variant: "b"}, {variant: "c"}}
	if next, refusals := s.decide(state, start.Add(time.Minute)); next.variant != "c" || len(refusals) != 1 {
		t.Errorf("got %+v, %v", next, refusals)
	}
	if next, _ := s.decide(state, start.Add(coolDown)); next.variant != "b" {
		t.Errorf("got %+v", next)
	}
}

func TestWorkForDirectClientsIsNotIdleness(t *testing.T) {
	start := time.Unix(0, 0)
	s := scheduler{idle: time.Hour, worked: start.Add(time.Minute)}
	early, _ := s.decide(serving("a", start), start.Add(time.Hour))
	later, _ := s.decide(serving("a", start), start.Add(2*time.Hour))
	if early.kind != nothing || later.kind != suspending {
		t.Errorf("got %+v, then %+v", early, later)
	}
}
