package watch

import (
	"cmp"
	"regexp"
	"strconv"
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
		r.judge, r.source = judge{}, Source{Streams: orZero(asInt(figure(line, "'max_num_seqs': ", "")))}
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

// The lines are those of LoggingStatLogger.log in vLLM's v1/metrics/loggers.py.
const (
	statsMark      = "Avg prompt throughput: "
	acceptanceMark = "Mean acceptance length: "
	bootMark       = "non-default args: "
)

var (
	logClock  = regexp.MustCompile(`\d\d-\d\d[ T]\d\d:\d\d:\d\d`)
	logEngine = regexp.MustCompile(`Engine (\d{3}): $`)
)

// figure reads the number between a label and its unit. The unit proves that the
// line was not cut off in the number.
func figure(line, label, unit string) *float64 {
	_, rest, _ := strings.Cut(line, label)
	after := strings.TrimLeft(rest, "0123456789.")
	value, err := strconv.ParseFloat(rest[:len(rest)-len(after)], 64)
	if err != nil || value > maxFigure || !strings.HasPrefix(after, unit) {
		return nil
	}
	return &value
}

// parseStats reads one engine's line of statistics, logged within half a year of near.
func parseStats(line string, near time.Time) (s Sample, engine int, ok bool) {
	head, _, found := strings.Cut(line, statsMark)
	if !found {
		return Sample{}, 0, false
	}
	stats := line[len(head):]
	s = Sample{
		Time:        parseClock(head, near),
		Prefill:     figure(stats, statsMark, " tokens/s"),
		Decode:      figure(stats, "Avg generation throughput: ", " tokens/s"),
		Running:     asInt(figure(stats, "Running: ", " reqs")),
		Waiting:     asInt(figure(stats, "Waiting: ", " reqs")),
		Preemptions: asInt(figure(stats, "Preemptions: ", ",")),
		KV:          figure(stats, " KV cache usage: ", "%"),
		PrefixHits:  figure(stats, ", Prefix cache hit rate: ", "%"),
	}
	if match := logEngine.FindStringSubmatch(head); match != nil {
		engine, _ = strconv.Atoi(match[1])
	}
	return s, engine, !s.Time.IsZero() && s.Prefill != nil && s.Decode != nil
}

// parseClock takes the last time in head, which is vLLM's own. It has no year and no zone.
func parseClock(head string, near time.Time) (best time.Time) {
	clocks := logClock.FindAllString(head, -1)
	if clocks == nil {
		return time.Time{}
	}
	clock := strings.Replace(clocks[len(clocks)-1], "T", " ", 1)
	// Far enough back to reach a 29th of February.
	for year := near.Year() + 1; year >= near.Year()-3; year-- {
		at, err := time.Parse(time.DateTime, strconv.Itoa(year)+"-"+clock)
		if err != nil {
			continue
		}
		if !best.IsZero() && at.Sub(near).Abs() > best.Sub(near).Abs() {
			break
		}
		best = at
	}
	return best
}
