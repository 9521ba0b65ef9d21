package verify

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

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
	strayTag = regexp.MustCompile(`</?(think|tool_call|tool_response|function|parameter)\b[^<>\n]{0,60}>|<[|｜][^<>\n]{1,40}[|｜]>|\[TOOL_CALLS]`)
	word     = regexp.MustCompile(`\p{Han}|\x{FFFD}|[\p{Latin}']+|\pL+`)
)

// flaw is a sign of degeneration, at a byte offset of a text.
type flaw struct {
	kind   string
	offset int
}

// checkText returns a wrong answer if the text degenerates anywhere.
func (g *gate) checkText(what, text string) error {
	found := findFlaw(text)
	if found == nil {
		return nil
	}
	// Quote sees only the rest of the text, so a key that the cut would split is hidden first.
	before, rest := text[:found.offset], text[found.offset:]
	if key := strings.TrimSpace(g.APIKey); key != "" && strings.Contains(text, key) {
		rest = text
	}
	return wrongAnswer("%s %s after %d words: %s", what, found.kind, len(strings.Fields(before)), g.client.Quote(strings.ToValidUTF8(rest, "")))
}

func findFlaw(text string) *flaw {
	if tag := strayTag.FindStringIndex(text); tag != nil {
		return &flaw{"has a stray tag", tag[0]}
	}
	if offset, found := findStutter(text); found {
		return &flaw{"loops", offset}
	}
	spans := word.FindAllStringIndex(text, -1)
	words := make([]string, len(spans))
	for i, span := range spans {
		words[i] = strings.ToLower(text[span[0]:span[1]])
	}
	repeated, foreign := markRepeatedPhrases(words), markForeign(words)
	for start := 0; start+windowWords <= len(words); start++ {
		end := start + windowWords
		switch {
		case share(repeated[start:end]) > maxRepeatedShare:
			return &flaw{"loops", spans[start][0]}
		case share(foreign[start:end]) > maxForeignShare:
			return &flaw{"turns to garbage", spans[end-1][0]}
		case variety(words[start:end]) < minVariety:
			return &flaw{fmt.Sprintf("loses its variety (under %.0f%% distinct words)", 100*minVariety), spans[start][0]}
		}
	}
	return nil
}

func findStutter(text string) (offset int, found bool) {
	for unit := 1; unit <= maxStutterUnit; unit++ {
		start := 0
		for i := unit; i < len(text); i++ {
			if text[i] != text[i-unit] {
				start = i - unit + 1
			} else if isStutter(text[start:i+1], unit) {
				return start, true
			}
		}
	}
	return 0, false
}

func isStutter(run string, unit int) bool {
	repeats := len(run) / unit
	if repeats < minStutterRepeats || repeats < certainStutterRepeats && len(run) < minStutterBytes {
		return false
	}
	return len(run) > maxLayoutBytes || strings.Trim(strings.ToValidUTF8(run, ""), layoutCharacters) != ""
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

func markForeign(words []string) []bool {
	marks := make([]bool, len(words))
	for i, word := range words {
		marks[i] = strings.ContainsFunc(word, func(r rune) bool { return r != '\'' && !unicode.Is(unicode.Latin, r) })
	}
	return marks
}

func share(marks []bool) float64 {
	marked := 0
	for _, mark := range marks {
		if mark {
			marked++
		}
	}
	return float64(marked) / float64(len(marks))
}

func variety(words []string) float64 {
	distinct := make(map[string]bool, len(words))
	for _, word := range words {
		distinct[word] = true
	}
	return float64(len(distinct)) / float64(len(words))
}
