package soak

import "math"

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
	// clear is set if the difference is over three standard errors.
	clear bool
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
