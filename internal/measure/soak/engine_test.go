package soak

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"club/internal/measure"
	"club/internal/measure/workload"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/topology"
)

const (
	testContext  = 8192
	testDuration = 2 * time.Hour
)

// condition is how a simulated engine is doing at one moment.
type condition struct {
	speed, acceptance float64
	vram              topology.Bytes
	text              string
	askErr, lookErr   error
	// failsOnce keeps askErr to the first request that meets it.
	failsOnce bool
}

// simulated is an engine on synctest's clock. Its rates are noisy, and halve as the context fills.
type simulated struct {
	start time.Time
	// age changes a healthy condition, given the share of testDuration that has passed.
	age func(c *condition, passed float64)

	mu     sync.Mutex
	random *rand.Rand
	drafts openai.Speculation
	failed bool
}

func (s *simulated) now() condition {
	c := condition{speed: 1, acceptance: 3, vram: 40 * topology.GiB, text: "Yeast makes gas, and the dough holds it."}
	s.age(&c, float64(time.Since(s.start))/float64(testDuration))
	return c
}

func (s *simulated) Ask(ctx context.Context, request openai.Request) (measure.Timing, error) {
	c, reply := s.now(), measure.Timing{}
	for _, message := range request.Messages {
		reply.Usage.PromptTokens += strings.Count(message.Content, " ")
	}
	reply.Content, reply.Usage.CompletionTokens = c.text, request.MaxTokens
	if strings.HasPrefix(request.Messages[len(request.Messages)-1].Content, "Read ") {
		reply.Content, reply.Usage.CompletionTokens = "", 20
		reply.ToolCalls = []openai.ToolCall{{Name: "read_file", Arguments: "{}"}}
	}
	s.mu.Lock()
	rate := 20 * c.speed * (0.8 + 0.4*s.random.Float64()) / (1 + float64(reply.Usage.PromptTokens)/testContext)
	if c.failsOnce && s.failed {
		c.askErr = nil
	}
	s.failed = s.failed || c.askErr != nil
	s.drafts.Drafts += 100
	s.drafts.AcceptedTokens += int(100 * (c.acceptance - 1))
	s.mu.Unlock()
	reply.TTFT = time.Duration(float64(time.Second) / c.speed)
	reply.Wall = reply.TTFT + time.Duration(float64(reply.Usage.CompletionTokens)/rate*float64(time.Second))
	select {
	case <-ctx.Done():
		return measure.Timing{}, ctx.Err()
	case <-time.After(reply.Wall):
		return reply, c.askErr
	}
}

func (s *simulated) CheckRestart(context.Context) (openai.Speculation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.drafts, s.now().lookErr
}

func (s *simulated) VRAM(context.Context) topology.Bytes { return s.now().vram }

func newRun(options Options, age func(*condition, float64)) *run {
	client, _ := openai.New("127.0.0.1:1", "") // only quotes
	r := &run{
		Options: options, client: client, sink: func(progress.Event) {},
		engine:  &simulated{start: time.Now(), age: age, random: rand.New(rand.NewPCG(1, 2))},
		profile: workload.Profile{Context: testContext, Density: 1},
		record:  newRecord("simulated", testContext, options),
	}
	r.record.hasCards = true
	return r
}

func simulate(t *testing.T, duration time.Duration, age func(*condition, float64)) (report Report) {
	options := Options{Duration: duration, Streams: 4}
	synctest.Test(t, func(t *testing.T) { report = newRun(options, age).soak(t.Context()) })
	return report
}

func healthy(*condition, float64) {}

func after(share float64, change func(*condition)) func(*condition, float64) {
	return func(c *condition, passed float64) {
		if passed > share {
			change(c)
		}
	}
}
