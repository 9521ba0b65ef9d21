package engine

import (
	"regexp"
	"strings"
	"time"
)

// Phase is a stretch of a boot, told from its log.
type Phase struct {
	Name string
	// MaxSilence is how long the log may stay silent right after the phase's
	// line before the boot counts as hung. 0 sets no limit.
	MaxSilence time.Duration
	// Marker is in the line that starts it.
	Marker string
}

var percentDone = regexp.MustCompile(`: +(\d{1,3}%)`)

// Phase returns the phase that a log line starts, with its percentage if any.
func (e *Engine) Phase(line string) (Phase, bool) {
	for _, phase := range e.Phases {
		if _, rest, found := strings.Cut(line, phase.Marker); found {
			if match := percentDone.FindStringSubmatch(rest); match != nil {
				phase.Name += " " + match[1]
			}
			return phase, true
		}
	}
	return Phase{}, false
}
