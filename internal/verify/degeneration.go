package verify

import (
	"regexp"
	"strings"
	"unicode"

	"club/internal/openai"
)

const (
	// Every stretch of this many words is judged, so a sound start cannot hide a bad end.
	windowWords = 120
	// A loop too long or too loose to be a stutter repeats earlier phrases of this length.
	phraseWords      = 5
	maxRepeatedShare = 0.8
	minVariety       = 0.3
	// The prompts are in English, and random tokens are largely in other scripts.
	maxForeignShare = 0.1
)

var (
	strayTag = regexp.MustCompile(`</?(\w+:)?(think|tool_call|tool_response|function|parameter)\b[^<>\n]{0,60}>` +
		`|<[|｜][^<>\n]{1,40}[|｜]>|<\|\w+>|<\w+\|>|\[(TOOL_CALLS|/?THINK)]`)
	wordPattern = regexp.MustCompile(`\p{Han}|\x{FFFD}|[\p{Latin}']+|\pL+`)
)

// flaw is a sign of degeneration, at a byte offset of a text.
type flaw struct {
	kind   string
	offset int
}

// CheckProse returns a wrong answer if English prose degenerates anywhere.
func CheckProse(client *openai.Client, what, text string) error {
	if found := findFlaw(text); found != nil {
		return found.describe(client, what, text)
	}
	return nil
}

// CheckLoops is CheckProse for code and working, which have few different words
// and repeat whole passages with good reason.
func CheckLoops(client *openai.Client, what, text string) error {
	const endingBytes, maxEndings = 200, 3
	if offset, stutters := findStutter(text); stutters {
		return flaw{"loops", offset}.describe(client, what, text)
	}
	if ending := text[max(0, len(text)-endingBytes):]; strings.Count(text, ending) > maxEndings {
		return flaw{"loops", strings.Index(text, ending)}.describe(client, what, text)
	}
	return nil
}

func (found flaw) describe(client *openai.Client, what, text string) error {
	// Quoted from the start of a word, so that Quote sees a key whole and hides it.
	start := strings.LastIndexAny(text[:found.offset], " \n") + 1
	words := len(strings.Fields(text[:start]))
	return WrongAnswer("%s %s after %d words: %s", what, found.kind, words, client.Quote(text[start:]))
}

func findFlaw(text string) *flaw {
	if tag := strayTag.FindStringIndex(text); tag != nil {
		return &flaw{"has a stray tag", tag[0]}
	}
	if offset, found := findStutter(text); found {
		return &flaw{"loops", offset}
	}
	spans := wordPattern.FindAllStringIndex(text, -1)
	words := make([]string, len(spans))
	for i, span := range spans {
		words[i] = strings.ToLower(text[span[0]:span[1]])
	}
	repeated := markRepeatedPhrases(words)
	stretch := window{uses: map[string]int{}}
	for end := range words {
		stretch.count(words[end], repeated[end], +1)
		start := end + 1 - windowWords
		if start < 0 {
			continue
		}
		switch {
		case stretch.repeated > maxRepeatedShare*windowWords:
			return &flaw{"loops", spans[start][0]}
		case stretch.foreign > maxForeignShare*windowWords:
			return &flaw{"turns to garbage", spans[end][0]}
		case len(stretch.uses) < minVariety*windowWords:
			return &flaw{"loses its variety", spans[start][0]}
		}
		stretch.count(words[start], repeated[start], -1)
	}
	return nil
}

// window is a tally of the words in a stretch of text.
type window struct {
	uses              map[string]int
	repeated, foreign int
}

func (w *window) count(word string, repeated bool, change int) {
	w.uses[word] += change
	if w.uses[word] == 0 {
		delete(w.uses, word)
	}
	if repeated {
		w.repeated += change
	}
	if isForeign(word) {
		w.foreign += change
	}
}

func isForeign(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return r != '\'' && !unicode.Is(unicode.Latin, r) })
}

// markRepeatedPhrases marks each word that ends a phrase which was used before.
func markRepeatedPhrases(words []string) []bool {
	marks, seen := make([]bool, len(words)), map[[phraseWords]string]bool{}
	for end := phraseWords; end <= len(words); end++ {
		phrase := [phraseWords]string(words[end-phraseWords : end])
		marks[end-1], seen[phrase] = seen[phrase], true
	}
	return marks
}

const (
	// A stutter is one unit many times in a row: a character, a word or a sentence.
	maxStutterUnit    = 300
	minStutterRepeats = 4
	minStutterBytes   = 100
	// Enough repeats of a unit, however short: "!!!!".
	certainStutterRepeats = 16
	// Rules, tables and big numbers repeat these, up to a line's length.
	layoutCharacters = " \n\t-=_*#.,:|+~0─━═"
	maxLayoutBytes   = 400
)

func findStutter(text string) (offset int, found bool) {
	for unit := 1; unit <= maxStutterUnit; unit++ {
		// Any run of three units holds two that start at a multiple of the unit's length.
		for start := 0; start+2*unit <= len(text); start += unit {
			if text[start:start+unit] != text[start+unit:start+2*unit] {
				continue
			}
			from, to := widenRun(text, start, unit)
			if isStutter(text[from:to], unit) {
				return from, true
			}
			start = (to/unit - 2) * unit
		}
	}
	return 0, false
}

// widenRun returns the whole stretch that repeats with the two units at start.
func widenRun(text string, start, unit int) (from, to int) {
	from, to = start, start+2*unit
	for from > 0 && text[from-1] == text[from-1+unit] {
		from--
	}
	for to < len(text) && text[to] == text[to-unit] {
		to++
	}
	return from, to
}

func isStutter(run string, unit int) bool {
	repeats := len(run) / unit
	if repeats < minStutterRepeats || repeats < certainStutterRepeats && len(run) < minStutterBytes {
		return false
	}
	return len(run) > maxLayoutBytes || strings.Trim(strings.ToValidUTF8(run, ""), layoutCharacters) != ""
}
