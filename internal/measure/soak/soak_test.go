package soak

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"club/internal/measure"
	"club/internal/testkit"
	"club/internal/topology"
)

func TestVerdicts(t *testing.T) {
	failure := func(cause measure.Cause) error {
		return measure.FailureError{Cause: cause, Err: errors.New("simulated")}
	}
	leak := func(c *condition, passed float64) { c.vram += topology.Bytes(passed*400) * topology.MiB }
	garbage := func(c *condition) { c.text = strings.Repeat("!", 99) }
	restart := func(c *condition) { c.lookErr = failure(measure.Restarted) }
	refuseOnce := func(c *condition) { c.askErr, c.failsOnce = failure(measure.Refused), true }
	die := func(c *condition) { c.askErr = failure(measure.Died) }
	for name, c := range map[string]struct {
		age    func(*condition, float64)
		want   Verdict
		reason string
		cause  measure.Cause
	}{
		"healthy":               {healthy, Pass, "", ""},
		"a slow leak":           {leak, Fail, "VRAM grew", ""},
		"memory that settles":   {after(0.15, func(c *condition) { c.vram += topology.GiB }), Pass, "", ""},
		"cards that go missing": {after(0.5, func(c *condition) { c.vram = 0 }), Inconclusive, "not read", ""},
		"a late slowdown":       {after(0.75, func(c *condition) { c.speed = 0.7 }), Fail, "late decode", ""},
		"a late crawl":          {after(0.75, func(c *condition) { c.speed = 0.1 }), Fail, "late decode", ""},
		"a slight slowdown":     {after(0.75, func(c *condition) { c.speed = 0.9 }), Pass, "", ""},
		"late garbage":          {after(0.99, garbage), Fail, "loops", ""},
		"only empty replies":    {after(0.5, func(c *condition) { c.text = "" }), Fail, "empty", badText},
		"a late refusal":        {after(0.99, refuseOnce), Fail, "refused", ""},
		"a restart":             {after(0.5, restart), Fail, "restarted", measure.Restarted},
		"a death":               {after(0.5, die), Fail, "died", measure.Died},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulate(t, testDuration, c.age)
			if r.Verdict != c.want || !strings.Contains(r.Reason, c.reason) || r.Cause != c.cause {
				t.Errorf("got %s (%s): %#v", r.Verdict, r.Cause, r.Checks)
			}
			if measure.Fatal(failure(c.cause)) && (len(r.Faults) != 1 || r.Seconds > 0.6*r.PlannedSeconds) {
				t.Errorf("want a stop with one fault, got %+v after %.0f s", r.Faults, r.Seconds)
			}
		})
	}
}

func TestConversationsFillTheContextAndDriftIsReported(t *testing.T) {
	r := simulate(t, testDuration, after(0.5, func(c *condition) { c.speed, c.acceptance = 0.9, 2.4 }))
	if share := float64(r.LongestPrompt) / testContext; share < 0.8 || share > 0.85 || r.ToolCalls < r.Replies/3 {
		t.Errorf("prompts reached %.2f of the context, with %d calls in %d replies", share, r.ToolCalls, r.Replies)
	}
	d := r.Drift
	if math.Abs(d.Decode-0.9) > 0.05 || math.Abs(d.TTFT-1/0.9) > 0.01 || math.Abs(d.Acceptance-0.8) > 0.01 {
		t.Errorf("got %+v", d)
	}
}

func TestRunsOfAnyLengthHaveSeparateWindowsAndABoundedTimeline(t *testing.T) {
	for duration := time.Nanosecond; duration < testDuration; duration *= 3 {
		r := simulate(t, duration, healthy)
		replies := 0
		for _, span := range r.Timeline {
			replies += span.Replies
		}
		_, err := json.Marshal(r)
		bounded := len(r.Timeline) <= maxPeriods && len(r.Overview) <= maxRows
		if err != nil || r.Early.To > r.Late.From || !bounded || replies != r.Replies {
			t.Errorf("%s: %v, %+v", duration, err, r)
		}
		if r.Verdict == Fail || duration < 5*time.Minute && r.Verdict != Inconclusive {
			t.Errorf("%s: %s, %s", duration, r.Verdict, r.Reason)
		}
	}
}

func TestLongerContextsAndNoiseAreNoSlowdown(t *testing.T) {
	var early, late, noisy [bands]samples
	for i := range 200 {
		if i < 15 {
			early[7].add(30)
			late[0].add(90)
			noisy[0].add([]float64{9, 400}[i%2])
			noisy[7].add([]float64{3, 130}[i%2])
		}
		early[0].add(90)
		late[7].add(30)
	}
	if got := judgeDecode(compare(early, late)); got.Result != Pass {
		t.Errorf("with longer contexts late: %+v", got)
	}
	if got := judgeDecode(compare(early, noisy)); got.Result != Inconclusive || !strings.Contains(got.Detail, "vary") {
		t.Errorf("with noise: %+v", got)
	}
}

func TestTheOutputAndAnInterruptedRunHoldTheResultSoFar(t *testing.T) {
	path := filepath.Join(t.TempDir(), "soak.json")
	saved := func() (r Report) {
		data, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(data, &r)); err != nil {
			t.Error(err)
		}
		return r
	}
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(62*time.Second, func() {
			if r := saved(); r.State != Running || r.Replies == 0 {
				t.Errorf("while running: %+v", r)
			}
			interrupt()
		})
		options := Options{Duration: 8 * time.Hour, Streams: 128, Output: path}
		r := newRun(options, func(c *condition, _ float64) { c.speed = 3 }).soak(ctx)
		testkit.Equal(t, Interrupted, saved().State)
		if r.State != Interrupted || r.Verdict != Inconclusive || len(r.Faults) > 0 || r.Checks[1].Result != Pass {
			t.Errorf("got %s, %s, %#v", r.State, r.Verdict, r.Checks)
		}
	})
}
