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
	// lastError is the last other line that speaks of an error.
	lastError line
	// lastWords is the first of the engine's generic last lines.
	lastWords line

	inTraceback bool
	// failedBoot is whether a traceback came before the engine answered. A
	// server prints one for a bad request too, and lives on.
	failedBoot bool
}

var exceptionLine = regexp.MustCompile(`^[\w.]*(?:Error|Exception|Interrupt|Exit)\b(?::|$)`)

func (c *crash) read(l line, means engine.Meaning, serving bool) {
	switch {
	case means.Has(engine.Ready), means.Has(engine.Answering) && c.lastWords.text == "":
		*c = crash{}
	case means.Has(engine.Fatal):
		c.lastWords = cmp.Or(c.lastWords, l)
	case isWarning(l.text):
	case means.Has(engine.Traceback):
		c.inTraceback, c.failedBoot = true, c.failedBoot || !serving
	case c.exception.text != "":
	case means.Has(engine.Advancing):
		c.lastError = line{}
	case c.inTraceback && exceptionLine.MatchString(l.text[messageStart(l.text):]):
		c.exception = l
	case strings.Contains(l.text, "rror") || strings.Contains(l.text, "failed"):
		c.lastError = l
	}
}

func isWarning(text string) bool {
	return strings.Contains(text, "WARNING ") || strings.Contains(text, "Warning:")
}

func (c *crash) evident() bool { return c.failedBoot || c.lastWords.text != "" }

// tellingLine returns the line that says most about the failure, if any does.
func (c *crash) tellingLine() line {
	if c.lastWords.text != "" && c.lastError.number > c.lastWords.number {
		return cmp.Or(c.exception, c.lastWords)
	}
	return cmp.Or(c.exception, c.lastError, c.lastWords)
}
