package remedy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Longer words are not typos, and comparing them takes quadratic time.
const maxWordLength = 100

// Nearest returns the known name closest to word, or "" if none is close.
func Nearest(word string, known []string) string {
	if word == "" || len(word) > maxWordLength {
		return ""
	}
	word = strings.ToLower(word)
	known = slices.Sorted(slices.Values(known))

	nearest, fewestEdits := "", max(2, len(word)/3)+1
	for _, name := range known {
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(name)); edits < min(fewestEdits, len(word)) {
			nearest, fewestEdits = name, edits
		}
	}
	if nearest != "" {
		return nearest
	}
	for _, name := range known {
		if strings.Contains(strings.ToLower(name), word) && (nearest == "" || len(name) < len(nearest)) {
			nearest = name
		}
	}
	return nearest
}

// DidYouMean returns ` (did you mean "x"?)` for the end of a message, or "".
func DidYouMean(word string, known []string) string {
	if nearest := Nearest(word, known); nearest != "" {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}
