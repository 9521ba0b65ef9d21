package engine

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Phase is a stretch of a boot, told from its log.
type Phase struct {
	Name string
	// Patience is how long the log may stay silent right after the phase's
	// line before the boot counts as hung. 0 sets no limit.
	Patience time.Duration
	marker   string
}

var percentDone = regexp.MustCompile(`: +(\d{1,3}%)`)

// Phase returns the phase that a log line starts, with its percentage if any.
func (e *Engine) Phase(line string) (Phase, bool) {
	for _, phase := range e.phases {
		if _, rest, found := strings.Cut(line, phase.marker); found {
			if match := percentDone.FindStringSubmatch(rest); match != nil {
				phase.Name += " " + match[1]
			}
			return phase, true
		}
	}
	return Phase{}, false
}

// ContradictsLink reports whether a line of vLLM's log says that custom
// all-reduce is off where the plan has it on, or the reverse.
func ContradictsLink(line string, customAllReduce bool) bool {
	if customAllReduce {
		return strings.Contains(line, "Custom allreduce is disabled")
	}
	active, _, found := strings.Cut(line, " all-reduce backends (in dispatch order)")
	return found && strings.Contains(active, "'CUSTOM'")
}

var concurrency = regexp.MustCompile(`Maximum concurrency for ([\d,]+) tokens per request: ([\d.]+)x`)

// Pool reads the KV pool in tokens from a line of vLLM's log, or is 0. On a
// hybrid model, only concurrency times context is right in every version.
func Pool(line string) int {
	match := concurrency.FindStringSubmatch(line)
	if match == nil {
		return 0
	}
	context, _ := strconv.ParseFloat(strings.ReplaceAll(match[1], ",", ""), 64)
	requests, _ := strconv.ParseFloat(match[2], 64)
	return int(min(context*requests, math.MaxInt32))
}
