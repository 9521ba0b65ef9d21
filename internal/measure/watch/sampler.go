package watch

import (
	"context"
	"errors"
	"slices"
	"time"

	"club/internal/engine/monitor"
	"club/internal/measure"
	"club/internal/remedy"
	"club/internal/topology"
)

// llama.cpp answers only between batches, and a batch can take long.
const readTimeout = 15 * time.Second

// Options say what to sample, and how often.
type Options struct {
	// Connect finds the server. It is called again whenever the server is away or
	// has restarted, since a switch may move it.
	Connect  func(context.Context) (*measure.Server, error)
	Interval time.Duration
	// Cards, if not nil, reads this machine's cards: see topology.Monitor.
	Cards func(context.Context) ([]topology.Usage, error)
}

// Sampler reads a server at intervals. It is not safe for concurrent use.
type Sampler struct {
	options Options
	timeout time.Duration
	server  *measure.Server
	process monitor.Process
	// last is the last good reading; the sample at lastTime may be later.
	last     reading
	lastTime time.Time
	due      time.Time
	away     bool
	judge    judge
}

// Start takes the reading that the first sample is measured from.
func Start(ctx context.Context, options Options) (*Sampler, error) {
	server, err := options.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &Sampler{options: options, timeout: readTimeout, server: server}
	first, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	s.process, _ = s.process.Update(first.Reading, time.Time{})
	s.last, s.lastTime, s.due = first, first.at, first.at
	return s, nil
}

// Next waits for the interval to end, and returns its sample. A server that does
// not answer gives a sample that says so. Once ctx has ended, discard the result.
func (s *Sampler) Next(ctx context.Context) Sample {
	// After a slow answer, catching up would give rates over no time at all.
	s.due = s.due.Add(s.options.Interval)
	if time.Until(s.due) < s.options.Interval/2 {
		s.due = time.Now().Add(s.options.Interval / 2)
	}
	select {
	case <-time.After(time.Until(s.due)):
	case <-ctx.Done():
		return Sample{}
	}
	sample := s.sampleEngine(ctx)
	s.readCards(ctx, &sample)
	return sample
}

func (s *Sampler) sampleEngine(ctx context.Context) Sample {
	before := s.source()
	now, err := s.follow(ctx)
	if err != nil {
		now.at = time.Now()
	}
	seconds := now.at.Sub(s.lastTime).Round(time.Millisecond).Seconds()
	sample := Sample{Time: now.at.Truncate(time.Millisecond), Seconds: seconds, Source: s.source()}
	wasAway := s.away
	s.lastTime, s.away = now.at, err != nil
	if s.away {
		sample.Error, sample.Findings = err.Error(), []Finding{Away}
		return sample
	}
	now.gauges(&sample)
	if sample.Source != before {
		s.process = monitor.Process{}
	}
	process, restart := s.process.Update(now.Reading, time.Time{})
	switch {
	case restart != nil || sample.Source != before:
		s.judge, sample.Findings = judge{}, []Finding{Restarted}
	case !wasAway:
		now.rates(&sample, s.last)
		if s.last.generated != nil && sample.Decode == nil {
			// A reply left its slot uncounted. If the counter is only late, it would show as a burst.
			now.generated = nil
		}
	}
	s.judge.examine(&sample, now.prefilling)
	s.last, s.process = now, process
	return sample
}

// follow reads the server, and looks for it anew if it was away or is another.
func (s *Sampler) follow(ctx context.Context) (reading, error) {
	if !s.away {
		now, err := s.read(ctx)
		if _, restart := s.process.Update(now.Reading, time.Time{}); restart == nil {
			return now, err
		}
	}
	bounded, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	server, err := s.options.Connect(bounded)
	if err != nil {
		return reading{}, err
	}
	s.server = server
	return s.read(ctx)
}

func (s *Sampler) source() Source {
	source := Source{Model: s.server.Model, URL: s.server.URL, Streams: s.server.Streams}
	if s.server.Launch != nil {
		source.Variant = s.server.Launch.Variant.Name
	}
	return source
}

// Limit ends a run. A part that is 0 sets no limit.
type Limit struct {
	Count    int
	Duration time.Duration
}

// Run hands on samples until ctx ends, emit fails or the limit is reached. To
// reach it with the server away is a measure.FailureError.
func (s *Sampler) Run(ctx context.Context, limit Limit, emit func(Sample) error) error {
	// The last sample is the one nearest to the end.
	end := time.Now().Add(limit.Duration - s.options.Interval/2)
	for taken := 1; ; taken++ {
		sample := s.Next(ctx)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // being told to stop is the usual end
		}
		if err := emit(sample); err != nil {
			return err
		}
		if taken == limit.Count || limit.Duration > 0 && time.Now().After(end) {
			break
		}
	}
	if s.away {
		return remedy.Attach(measure.Died.Errorf("the server was away at the end"), "see: club status")
	}
	return nil
}

// A slow driver must not hold up the engine's figures.
const cardsTimeout = 500 * time.Millisecond

// readCards keeps to the variant's own cards, if they are known.
func (s *Sampler) readCards(ctx context.Context, sample *Sample) {
	if s.options.Cards == nil || s.server.Probe == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, cardsTimeout)
	defer cancel()
	cards, err := s.options.Cards(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		sample.CardsError = "waiting for the NVIDIA driver"
	} else if err != nil {
		sample.CardsError = err.Error()
	}
	for _, card := range cards {
		if launch := s.server.Launch; launch == nil || slices.Contains(launch.Cards, card.UUID) {
			card.UUID = "" // recordings get shared
			sample.Cards = append(sample.Cards, card)
		}
	}
}
