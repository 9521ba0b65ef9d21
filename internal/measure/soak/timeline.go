package soak

import (
	"math"
	"slices"
	"time"

	"club/internal/openai"
	"club/internal/topology"
)

const (
	maxPeriods = 64
	// Doubling makes this a round 15 minutes.
	firstWidth = 15 * time.Minute / (1 << 15)
	// Replies are compared only with others in the same tenth of the context.
	bands = 10
	// maxRows is as much of the timeline as a terminal shows.
	maxRows = 12
)

// timeline is a run in periods of equal width. When it is full, neighbours merge.
type timeline struct {
	width   time.Duration
	periods []period
}

type period struct {
	replies, faults int
	decode, ttft    [bands]samples
	drafts          openai.Speculation
	// vram is the peak, or 0 if it was not read.
	vram topology.Bytes
}

func (p *period) addDrafts(work openai.Speculation) {
	p.drafts.Drafts += work.Drafts
	p.drafts.AcceptedTokens += work.AcceptedTokens
}

func (t *timeline) at(elapsed time.Duration) *period {
	for elapsed/t.width >= maxPeriods {
		*t = t.coarser(2)
	}
	index := int(elapsed / t.width)
	for len(t.periods) <= index {
		t.periods = append(t.periods, period{})
	}
	return &t.periods[index]
}

func (t timeline) coarser(factor int) timeline {
	wide := timeline{width: t.width * time.Duration(factor)}
	for group := range slices.Chunk(t.periods, factor) {
		wide.periods = append(wide.periods, merge(group))
	}
	return wide
}

func merge(periods []period) (sum period) {
	for _, p := range periods {
		sum.replies += p.replies
		sum.faults += p.faults
		sum.addDrafts(p.drafts)
		sum.vram = max(sum.vram, p.vram)
		for band := range bands {
			sum.decode[band].merge(p.decode[band])
			sum.ttft[band].merge(p.ttft[band])
		}
	}
	return sum
}

// windows returns the indexes that bound the fifth of the run after a tenth for
// warming up, and its last fifth. The early one ends before the late one begins.
func (t timeline) windows() (early, late [2]int) {
	n := len(t.periods)
	return [2]int{n / 10, n/10 + n/5}, [2]int{n - n/5, n}
}

func (t timeline) spans(end float64) (spans []Span) {
	for i := range t.periods {
		_, span := t.between([2]int{i, i + 1}, end)
		spans = append(spans, span)
	}
	return spans
}

// between adds up the periods within bounds, in a run that has lasted end seconds.
func (t timeline) between(bounds [2]int, end float64) (period, Span) {
	p, width := merge(t.periods[bounds[0]:bounds[1]]), t.width.Seconds()
	span := Span{
		From: rounded(min(float64(bounds[0])*width, end)), To: rounded(min(float64(bounds[1])*width, end)),
		Replies: p.replies, Faults: p.faults, Decode: typical(p.decode), TTFT: typical(p.ttft), VRAM: p.vram,
	}
	if p.drafts.Drafts > 0 {
		span.Acceptance = rounded(p.drafts.Length())
	}
	return p, span
}

// rounded keeps six decimals, so that no real time becomes zero.
func rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }

// samples sums the logarithms of positive values. Their mean is little moved by a
// reply that stalled behind another's prefill and, unlike a median, can be merged.
type samples struct{ n, sum, squares float64 }

func (s *samples) add(value float64) {
	log := math.Log(value)
	s.merge(samples{1, log, log * log})
}

func (s *samples) merge(other samples) {
	*s = samples{s.n + other.n, s.sum + other.sum, s.squares + other.squares}
}

func (s samples) mean() float64 { return s.sum / s.n }

// varianceOfMean needs two samples.
func (s samples) varianceOfMean() float64 {
	return max(0, s.squares-s.sum*s.mean()) / (s.n - 1) / s.n
}

// typical is the geometric mean over all bands, or 0 if there are no samples.
func typical(byBand [bands]samples) float64 {
	var all samples
	for _, band := range byBand {
		all.merge(band)
	}
	if all.n == 0 {
		return 0
	}
	return rounded(math.Exp(all.mean()))
}

// change is late over early at like context length.
type change struct {
	// pairs counts the replies that have a like one in the other window. With none, the rest is 0.
	pairs int
	ratio float64
	// significant is set if the difference is over three standard errors.
	significant bool
}

func compare(early, late [bands]samples) change {
	var pairs, difference, variance float64
	for band := range bands {
		e, l := early[band], late[band]
		if weight := min(e.n, l.n); weight >= 2 {
			pairs += weight
			difference += weight * (l.mean() - e.mean())
			variance += weight * weight * (l.varianceOfMean() + e.varianceOfMean())
		}
	}
	if pairs == 0 {
		return change{}
	}
	return change{int(pairs), rounded(math.Exp(difference / pairs)), math.Abs(difference) > 3*math.Sqrt(variance)}
}
