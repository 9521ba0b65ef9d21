package diagnose

import (
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// minLiteral is the width of the window that slides over a line.
const minLiteral = 8

// A literalIndex finds many literals in one pass, ignoring case, at a cost that
// does not grow with their number. Only lines that hold a pattern's literal are
// worth its regular expression.
type literalIndex struct {
	literals []string
	// byOpening lists the literals under the hash of their first window.
	byOpening map[uint16][]int
	opens     [1 << 16]bool
}

// A hit is the first place in a line where a literal stands.
type hit struct{ literal, at int }

func newLiteralIndex(literals []string) *literalIndex {
	index := &literalIndex{literals: literals, byOpening: map[uint16][]int{}}
	for i, literal := range literals {
		hash := hashWindow(binary.BigEndian.Uint64([]byte(literal)))
		index.opens[hash] = true
		index.byOpening[hash] = append(index.byOpening[hash], i)
	}
	return index
}

func hashWindow(window uint64) uint16 {
	const lowerCase, goldenRatio = 0x2020202020202020, 0x9E3779B97F4A7C15
	return uint16((window | lowerCase) * goldenRatio >> 48)
}

// find returns the line's hits, in the order of the literals.
func (x *literalIndex) find(line string) []hit {
	var hits []hit
	var window uint64
	for end := range len(line) {
		window = window<<8 | uint64(line[end])
		if hash := hashWindow(window); x.opens[hash] && end >= minLiteral-1 {
			hits = x.confirm(hits, hash, line, end+1-minLiteral)
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return a.literal - b.literal })
	return hits
}

func (x *literalIndex) confirm(hits []hit, hash uint16, line string, at int) []hit {
	for _, i := range x.byOpening[hash] {
		literal := x.literals[i]
		if strings.EqualFold(line[at:min(len(line), at+len(literal))], literal) &&
			!slices.ContainsFunc(hits, func(h hit) bool { return h.literal == i }) {
			hits = append(hits, hit{i, at})
		}
	}
	return hits
}

// longestLiteral returns the longest text that every match must hold.
func longestLiteral(re *regexp.Regexp) string {
	tree, err := syntax.Parse(re.String(), syntax.Perl)
	if err != nil {
		return ""
	}
	parts := []*syntax.Regexp{tree}
	if tree.Op == syntax.OpConcat {
		parts = tree.Sub
	}
	var longest string
	for _, part := range parts {
		if part.Op == syntax.OpLiteral && len(string(part.Rune)) > len(longest) {
			longest = string(part.Rune)
		}
	}
	return longest
}
