package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"club/internal/openai"
	"club/internal/testkit"
)

// Building club again with the race detector takes minutes on a bare machine.
var raceGateway = flag.Bool("race-gateway", false, "run the gateway with the race detector")

func TestNoRequestSuffersFromTwentySwitches(t *testing.T) {
	const clients, switches, tokens = 32, 20, 40
	u := newUser(t)
	// A broken engine answers at once and in "!", so any answer of its would show.
	u.variant("broken", "extends: a\nenv: {STANDIN_MODE: exclamations}")
	u.write("override.yaml", `
env: {STANDIN_TOKEN_DELAY: 2ms}
args: {max-num-seqs: 64}
verify: {essay-tokens: 150, recall-tokens: 400}`)
	u.run(0, "up", "a")
	if *raceGateway {
		u.binary = u.path("club-race")
		u.check(build(t.Context(), u.binary, "club/cmd/club", "GOFLAGS=-race -buildvcs=false"))
	}
	url := u.serve() // a race makes it exit with 66
	u.binary = clubBinary

	client := testkit.Must(openai.New(url, ""))(t)
	essay := []openai.Message{{Role: "user", Content: "Write a long essay."}}
	request := openai.Request{Model: "default", MaxTokens: tokens, Seed: 1, Messages: essay}
	want := testkit.Must(client.Stream(t.Context(), request, func(openai.Delta) {}))(t)
	var answered atomic.Int64
	var stop atomic.Bool
	var group sync.WaitGroup
	defer group.Wait()
	defer stop.Store(true)
	for range clients {
		group.Go(func() {
			for ; !stop.Load(); time.Sleep(rand.N(200 * time.Millisecond)) {
				got, err := client.Stream(context.Background(), request, func(openai.Delta) {})
				answered.Add(1)
				if err != nil || got.Content != want.Content || got.Usage != want.Usage {
					t.Errorf("got %q, %v", got.Content, err)
					return
				}
			}
		})
	}
	for i := range switches {
		before := answered.Load()
		if i%4 == 3 {
			u.run(1, "switch", "broken", "--env", "STANDIN_TOKEN_DELAY=0s")
		} else {
			u.run(0, "switch", []string{"b", "a"}[i%2], "--restart")
		}
		u.eventually("requests are answered", func() bool { return answered.Load() > before+clients || t.Failed() })
	}
	stop.Store(true)
	group.Wait()

	metrics := testkit.Must(u.get(url + "/metrics"))(t)
	allAnswered := fmt.Sprintf("\nclub_requests_total{code=\"200\"} %d\n", answered.Load()+1)
	testkit.Contains(t, metrics, allAnswered, "\nclub_requests_resent_total 0\n")
	t.Log(answered.Load(), "requests")
}
