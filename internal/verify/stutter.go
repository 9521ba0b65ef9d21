package verify

import "strings"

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
