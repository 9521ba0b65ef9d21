package watch

import (
	"cmp"
	"slices"
	"time"

	"club/internal/topology"
)

// Summary sums up any number of samples in constant memory. The zero value is empty.
type Summary struct {
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`
	Samples int       `json:"samples"`
	// Seconds is the time that the samples cover. A log leaves idle time out.
	Seconds float64 `json:"seconds"`

	PromptTokens    *float64 `json:"prompt_tokens,omitempty"`
	GeneratedTokens *float64 `json:"generated_tokens,omitempty"`
	// MeanDecode is over the time in which a request ran.
	MeanDecode  *float64 `json:"mean_decode_tokens_per_second,omitempty"`
	PeakDecode  *float64 `json:"peak_decode_tokens_per_second,omitempty"`
	PeakRunning *int     `json:"peak_running,omitempty"`
	PeakWaiting *int     `json:"peak_waiting,omitempty"`
	PeakKV      *float64 `json:"peak_kv_percent,omitempty"`
	PrefixHits  *float64 `json:"last_prefix_hit_percent,omitempty"`
	Acceptance  *float64 `json:"mean_acceptance_length,omitempty"`
	Preemptions *int     `json:"preemptions,omitempty"`

	// PeakCards holds the highest of each figure, card by card.
	PeakCards []topology.Usage `json:"peak_cards,omitempty"`
	Findings  []Tally          `json:"findings,omitempty"`

	busySeconds, draftedTokens, draftSteps float64
}

// Tally is how often a finding held.
type Tally struct {
	Name    Finding   `json:"name"`
	First   time.Time `json:"first"`
	Samples int       `json:"samples"`
	Seconds float64   `json:"seconds"`
}

// Add takes in the next sample.
func (m *Summary) Add(s Sample) {
	m.Samples++
	if m.Samples == 1 {
		m.From = s.Time
	}
	m.To, m.Seconds = s.Time, rounded(m.Seconds+s.Seconds)
	m.addTokens(s)
	m.PeakDecode, m.PeakKV = higher(m.PeakDecode, s.Decode), higher(m.PeakKV, s.KV)
	m.PeakRunning, m.PeakWaiting = higher(m.PeakRunning, s.Running), higher(m.PeakWaiting, s.Waiting)
	m.PrefixHits = cmp.Or(s.PrefixHits, m.PrefixHits)
	m.Preemptions = plus(m.Preemptions, s.Preemptions)
	for _, card := range s.Cards {
		peak := findOrAdd(&m.PeakCards, card, func(c topology.Usage) bool { return c.Index == card.Index })
		peak.LoadPercent, peak.Used = higher(peak.LoadPercent, card.LoadPercent), max(peak.Used, card.Used)
		peak.PowerWatts, peak.Celsius = higher(peak.PowerWatts, card.PowerWatts), higher(peak.Celsius, card.Celsius)
	}
	for _, name := range s.Findings {
		tally := findOrAdd(&m.Findings, Tally{Name: name, First: s.Time}, func(t Tally) bool { return t.Name == name })
		tally.Samples, tally.Seconds = tally.Samples+1, rounded(tally.Seconds+s.Seconds)
	}
}

func (m *Summary) addTokens(s Sample) {
	if s.Prefill != nil {
		m.PromptTokens = new(rounded(orZero(m.PromptTokens) + *s.Prefill*s.Seconds))
	}
	if s.Decode == nil {
		return
	}
	tokens := *s.Decode * s.Seconds
	m.GeneratedTokens = new(rounded(orZero(m.GeneratedTokens) + tokens))
	if tokens > 0 || orZero(s.Running) > 0 {
		m.busySeconds += s.Seconds
	}
	m.MeanDecode = ratio(m.GeneratedTokens, &m.busySeconds, 1)
	// By steps, so that a sample of three tokens does not weigh as much as one of a thousand.
	if length := orZero(s.Acceptance); length >= 1 {
		m.draftedTokens, m.draftSteps = m.draftedTokens+tokens, m.draftSteps+tokens/length
		m.Acceptance = ratio(&m.draftedTokens, &m.draftSteps, 1)
	}
}

func higher[T cmp.Ordered](a, b *T) *T {
	if a == nil || b != nil && *b > *a {
		return b
	}
	return a
}

// findOrAdd finds an element of the list, or appends first as that element.
func findOrAdd[T any](list *[]T, first T, matches func(T) bool) *T {
	i := slices.IndexFunc(*list, matches)
	if i < 0 {
		i, *list = len(*list), append(*list, first)
	}
	return &(*list)[i]
}
