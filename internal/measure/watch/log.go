package watch

import (
	"cmp"
	"strings"
	"time"
)

const (
	// defaultLogInterval is that of VLLM_LOG_STATS_INTERVAL.
	defaultLogInterval = 10 * time.Second
	// A longer gap is a hole in the log.
	longestLogInterval = 2 * time.Minute
	halfYear           = 182 * 24 * time.Hour
)

// logReader turns the lines of a vLLM log into samples. A sample is held back
// until the next begins, as its acceptance and its other engines follow it.
type logReader struct {
	emit     func(Sample)
	near     time.Time
	interval time.Duration
	source   Source
	judge    judge

	pending         *Sample
	engine, engines int
	restarted       bool
}

// newLogReader takes the log to begin in the year before now.
func newLogReader(now time.Time, emit func(Sample)) *logReader {
	return &logReader{emit: emit, near: now.Add(-halfYear + 48*time.Hour), interval: defaultLogInterval}
}

func (r *logReader) line(line string) {
	if s, engine, ok := parseStats(line, r.near); ok {
		r.stats(s, engine)
		return
	}
	if length := figure(line, acceptanceMark, ","); length != nil && r.pending != nil {
		r.pending.Acceptance = cmp.Or(r.pending.Acceptance, length)
		return
	}
	if strings.Contains(line, bootMark) {
		r.restarted = r.restarted || r.pending != nil
		r.flush()
		r.judge, r.source = judge{}, Source{Streams: orZero(whole(figure(line, "'max_num_seqs': ", "")))}
	}
}

func (r *logReader) stats(s Sample, engine int) {
	if last := r.pending; last != nil {
		gap := s.Time.Sub(last.Time)
		if engine > r.engine && gap.Abs() <= time.Second {
			r.merge(s, engine)
			return
		}
		// vLLM hides a line only if it and the one before have no tokens. After any
		// other, the gap is the interval.
		if *last.Prefill+*last.Decode > 0 && gap > 0 && gap <= longestLogInterval {
			r.interval = gap
		}
	}
	r.flush()
	s.Seconds, s.Source = r.interval.Seconds(), r.source
	if r.restarted {
		s.Findings = []Finding{Restarted}
	}
	r.pending, r.near, r.engine, r.engines, r.restarted = &s, s.Time, engine, 1, false
}

// merge adds another engine of a data-parallel server. The fullest cache counts.
func (r *logReader) merge(other Sample, engine int) {
	s := r.pending
	s.Prefill, s.Decode, s.KV = plus(s.Prefill, other.Prefill), plus(s.Decode, other.Decode), higher(s.KV, other.KV)
	s.Running, s.Waiting = plus(s.Running, other.Running), plus(s.Waiting, other.Waiting)
	s.Preemptions = plus(s.Preemptions, other.Preemptions)
	r.engine, r.engines = engine, r.engines+1
	s.Source.Streams = r.engines * r.source.Streams
}

func plus[T int | float64](a, b *T) *T {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(*a + *b)
}

func (r *logReader) flush() {
	if r.pending != nil {
		r.judge.examine(r.pending, false)
		r.emit(*r.pending)
		r.pending = nil
	}
}
