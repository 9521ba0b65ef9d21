package diagnose

import (
	"cmp"
	"math"
	"regexp"
	"strings"

	"club/internal/engine"
)

// detailLines is how many lines after a match may hold its details.
const detailLines = 8

// stage is how far the engine had come.
type stage struct {
	Loading, Loaded, Serving bool
	// identified is the engine that the log has shown itself to be from, if any.
	identified *engine.Engine
	// shardsLine is the last drawing of the bar that counts the shards.
	shardsLine string
}

// A finding is a signature and the place where it matched.
type finding struct {
	trigger
	line
	stage
	// at is the match's position in the line.
	at        int
	following []string
}

// A scan reads a log once, and keeps only what a diagnosis needs.
type scan struct {
	*catalog
	stage
	first *finding
	crash crash
	// nccl is the NCCL version line while it is the last sign of progress.
	nccl        *line
	endsAtNCCL  bool
	insideQuote bool
	last        line
}

func (s *scan) read(l line) {
	if f := s.first; f != nil && len(f.following) < detailLines {
		f.following = append(f.following, l.text[:min(len(l.text), maxMessage)])
	}
	if strings.TrimSpace(l.text) == "" || l.continued && s.insideQuote {
		return
	}
	hits := s.index.find(l.text)
	means, identified, quoteAt := s.meaningOf(hits)
	s.insideQuote = quoteAt < len(l.text)
	s.follow(l, means)
	s.identified = cmp.Or(identified, s.identified)
	if s.first == nil {
		s.first = s.match(l, hits, quoteAt)
		if s.first != nil {
			s.first.stage = s.stage
		}
	}
	if !s.insideQuote {
		s.crash.read(l, means, s.Serving)
		s.last = l
	}
}

// meaningOf returns what a line's marks say, of which engine, and where quoted text begins.
func (c *catalog) meaningOf(hits []hit) (means engine.Meaning, identified *engine.Engine, quoteAt int) {
	quoteAt = math.MaxInt
	for _, h := range hits {
		if i := h.literal - len(c.triggers); i >= 0 && c.marks[i].meaning == engine.Quoting {
			quoteAt = min(quoteAt, h.at)
		}
	}
	for _, h := range hits {
		if i := h.literal - len(c.triggers); i >= 0 && h.at < quoteAt {
			means |= c.marks[i].meaning
			if c.marks[i].meaning.Has(engine.Identifying) {
				identified = c.marks[i].engine
			}
		}
	}
	return means, identified, quoteAt
}

func (s *scan) follow(l line, means engine.Meaning) {
	switch {
	case means.Has(engine.Connecting):
		s.nccl, s.endsAtNCCL = new(l), true
		s.stage = stage{}
	case means.Has(engine.Advancing):
		s.nccl = nil
	case !means.Has(engine.Waiting):
		s.endsAtNCCL = false
	}
	switch {
	case means.Has(engine.Loaded):
		s.Loading, s.Loaded = false, true
	case means.Has(engine.Loading):
		s.Loading, s.Loaded, s.Serving = true, false, false
	}
	s.Serving = s.Serving || means.Has(engine.Answering)
	if means.Has(engine.Shard) {
		s.shardsLine = l.text
	}
	// A boot that ends well has outlived whatever it complained of.
	if means.Has(engine.Ready) && s.first != nil && !s.first.Serving {
		s.first = nil
	}
}

// Tracebacks quote the code that words an error, ahead of the error itself.
var sourceCode = regexp.MustCompile(`^(?:f"|raise |except )`)

// match returns the first signature that a line matches outside quoted text.
func (c *catalog) match(l line, hits []hit, quoteAt int) *finding {
	for _, h := range hits {
		if h.literal >= len(c.triggers) || h.at >= quoteAt {
			continue
		}
		trigger, from := c.triggers[h.literal], max(0, h.at-maxExcerpt)
		span := trigger.FindStringIndex(l.text[from:])
		if span != nil && !sourceCode.MatchString(l.text[messageStart(l.text):]) {
			return &finding{trigger: trigger, line: l, at: from + span[0]}
		}
	}
	return nil
}

// matchText is match for a line that is not from the engine's log.
func (c *catalog) matchText(text string) *finding {
	return c.match(line{text: text}, c.index.find(text), len(text))
}

// groups returns what the signature's named groups captured.
func (f *finding) groups() map[string]string {
	found := map[string]string{}
	end := min(len(f.text), f.at+maxMessage)
	if f.Regexp != nil {
		f.capture(f.text[f.at:end], found)
	}
	text := f.text[max(0, f.at-maxExcerpt):end] + "\n" + strings.Join(f.following, "\n")
	for _, detail := range f.signature.Details {
		detail.capture(text, found)
	}
	return found
}

// show returns the line without its prefixes, cut to the part around at.
func (l line) show(at int) string {
	start := messageStart(l.text)
	return excerpt(l.text[start:], at-start)
}
