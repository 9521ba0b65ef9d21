package diagnose

import (
	"cmp"
	"regexp"
	"strings"

	"club/internal/engine"
)

// A crash is the evidence of a failure that no signature explains.
type crash struct {
	// exception is the first error that a traceback ended in: the later ones
	// are its echoes in other processes.
	exception line
	// complaint is the last other line that speaks of an error.
	complaint line
	// farewell is the first of the engine's generic last lines.
	farewell line

	inTraceback bool
	// failedBoot is whether a traceback came before the engine answered. A
	// server prints one for a bad request too, and lives on.
	failedBoot bool
}

var exceptionLine = regexp.MustCompile(`^[\w.]*(?:Error|Exception|Interrupt|Exit)\b(?::|$)`)

func (c *crash) read(l line, means engine.Meaning, serving bool) {
	switch {
	case means.Has(engine.Ready), means.Has(engine.Answering) && c.farewell.text == "":
		*c = crash{}
	case means.Has(engine.Fatal):
		c.farewell = cmp.Or(c.farewell, l)
	case isWarning(l.text):
	case means.Has(engine.Traceback):
		c.inTraceback, c.failedBoot = true, c.failedBoot || !serving
	case c.exception.text != "":
	case means.Has(engine.Advancing):
		c.complaint = line{}
	case c.inTraceback && exceptionLine.MatchString(l.text[messageStart(l.text):]):
		c.exception = l
	case strings.Contains(l.text, "rror") || strings.Contains(l.text, "failed"):
		c.complaint = l
	}
}

func isWarning(text string) bool {
	return strings.Contains(text, "WARNING ") || strings.Contains(text, "Warning:")
}

func (c *crash) evident() bool { return c.failedBoot || c.farewell.text != "" }

// tellingLine returns the line that says most about the failure, if any does.
func (c *crash) tellingLine() line {
	if c.farewell.text != "" && c.complaint.number > c.farewell.number {
		return cmp.Or(c.exception, c.farewell)
	}
	return cmp.Or(c.exception, c.complaint, c.farewell)
}
