package watch

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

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
	if err != nil || value > plausible || !strings.HasPrefix(after, unit) {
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
		Running:     whole(figure(stats, "Running: ", " reqs")),
		Waiting:     whole(figure(stats, "Waiting: ", " reqs")),
		Preemptions: whole(figure(stats, "Preemptions: ", ",")),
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
