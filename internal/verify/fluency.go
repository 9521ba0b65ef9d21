package verify

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// Fewer words than this say nothing by their mix.
	tellingWords = 12
	// English has about 40% of joining words, and random tokens next to none.
	minJoiningShare = 0.04
	// A name or two in another script is no garbage.
	maxForeignWords = 3
)

var joiningWords = strings.Fields(`a an the this that these some no not and or but if as so of to in on at by for from
	with is are was were be has have do does can will i you it he she we they there your its what which`)

// isFluent tells a weak model's answer from a broken engine's. Unlike findFlaw it judges short texts,
// and is too strict for one that gives no other cause for doubt.
func isFluent(answer reply) bool {
	text := answer.Content
	words := wordPattern.FindAllString(strings.ToLower(text), -1)
	distinct, joining := map[string]bool{}, 0
	for _, word := range words {
		distinct[word] = true
		if slices.Contains(joiningWords, word) {
			joining++
		}
	}
	switch total := float64(len(words)); {
	case findFlaw(text) != nil, isGarbled(text):
		return false
	case total < tellingWords:
		// Garbage does not stop by itself.
		return (answer.FinishReason != "length" || joining > 1) && strings.ContainsFunc(text, isAlphanumeric)
	default:
		varied := float64(len(distinct)) >= minVariety*min(total, windowWords)
		return varied && float64(joining) >= minJoiningShare*total
	}
}

// isGarbled reports whether a text, however short, is largely in other scripts.
func isGarbled(text string) bool {
	words := wordPattern.FindAllString(text, -1)
	total := len(words)
	foreign := len(slices.DeleteFunc(words, func(word string) bool { return !isForeign(word) }))
	if foreign <= maxForeignWords {
		return foreign > 0 && foreign == total
	}
	return float64(foreign) > maxForeignShare*float64(total)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
