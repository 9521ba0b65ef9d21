package workload

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"club/internal/engine"
	"club/internal/launch"
	"club/internal/measure"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/testkit"
	"club/internal/topology"
)

func subjectOf(t *testing.T, handler http.HandlerFunc) *Subject {
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	client := testkit.Must(openai.New(listener.URL, ""))(t)
	return &Subject{Profile: Profile{Context: 4096}, Server: &measure.Server{Client: client, FreezeAfter: time.Hour}}
}

func TestRestartsAreNoticed(t *testing.T) {
	const tokens, start = "vllm:generation_tokens_total ", "process_start_time_seconds "
	const steps = "llamacpp:n_decode_total "
	for name, c := range map[string]struct {
		readings []string
		want     measure.Cause
	}{
		"counters rise":        {[]string{tokens + "5", tokens + "5", tokens + "9"}, ""},
		"a reading is missed":  {[]string{tokens + "5", "", tokens + "9"}, ""},
		"the clock is nudged":  {[]string{start + "1000", start + "1001"}, ""},
		"a counter falls":      {[]string{tokens + "500", "", tokens + "9"}, measure.Restarted},
		"llama.cpp's falls":    {[]string{steps + "500", steps + "0"}, measure.Restarted},
		"the process is newer": {[]string{start + "1000", "", start + "1300"}, measure.Restarted},
	} {
		var next atomic.Int32
		subject := subjectOf(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintln(w, c.readings[next.Add(1)-1])
		})
		var err error
		for range c.readings {
			_, err = subject.CheckRestart(t.Context())
		}
		if measure.CauseOf(err) != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestARestartedContainerExplainsAFailedRequest(t *testing.T) {
	subject, started := subjectOf(t, http.NotFound), time.Now()
	subject.Server.Started = func(context.Context) (time.Time, error) { return started, nil }
	if _, err := subject.Ask(t.Context(), openai.Request{}); measure.CauseOf(err) != measure.Refused {
		t.Errorf("before: %v", err)
	}
	started = started.Add(time.Minute)
	if _, err := subject.Ask(t.Context(), openai.Request{}); measure.CauseOf(err) != measure.Restarted {
		t.Errorf("after: %v", err)
	}
}

func TestCalibrationNeedsRealCounts(t *testing.T) {
	for _, usage := range []string{`{}`, `{"prompt_tokens": 7, "completion_tokens": 1}`} {
		subject := subjectOf(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `data: {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}], `+
				`"usage": %s}`+"\n\ndata: [DONE]\n\n", usage)
		})
		if err := subject.calibrate(t.Context()); measure.CauseOf(err) != measure.NoUsage {
			t.Errorf("with %s: %v", usage, err)
		}
	}
}

func TestContext(t *testing.T) {
	const refused = 0
	for _, c := range []struct{ served, asked, want int }{
		{32000, 0, 32000}, {32000, 8000, 8000}, {0, 0, assumedContext}, {0, 64000, 64000},
		{32000, 64000, refused}, {512, 0, refused}, {32000, -1, refused}, {1 << 40, 0, refused},
	} {
		subject, err := New(&measure.Server{Props: engine.Props{Context: c.served}}, c.asked, func(progress.Event) {})
		if (err != nil) != (c.want == refused) || err == nil && subject.Context != c.want {
			t.Errorf("%+v: got %+v, %v", c, subject, err)
		}
	}
}

func TestVRAMIsThatOfTheVariantsCards(t *testing.T) {
	subject := Subject{Server: &measure.Server{Probe: func(context.Context) (topology.Rig, error) {
		return topology.Rig{Cards: []topology.Card{
			{UUID: "a", Used: 1}, {UUID: "b", Used: 2}, {UUID: "c", Used: 4},
		}}, nil
	}}}
	all := subject.VRAM(t.Context())
	subject.Server.Launch = &launch.Identity{Cards: []string{"a", "c"}}
	if own := subject.VRAM(t.Context()); all != 7 || own != 5 {
		t.Errorf("got %d on all cards and %d on the variant's", all, own)
	}
}
