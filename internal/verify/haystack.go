package verify

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const tokensPerSentence = 9

// Haystack returns a prompt of about the given size with the secret in its middle.
func Haystack(secret string, tokens, seed int) string {
	const framingTokens = 50
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	count := max(2, (tokens-framingTokens)/tokensPerSentence)
	return "Read this text and remember the secret password in it.\n\n" + sentences(random, count/2) +
		"\n\nThe secret password is " + secret + ".\n\n" + sentences(random, count-count/2) +
		"\n\nWhat is the secret password?"
}

// Filler returns text of about the given size. Its words are common ones, a token
// each in most vocabularies.
func Filler(tokens, seed int) string {
	return sentences(rand.New(rand.NewPCG(uint64(seed), 0)), max(1, tokens/tokensPerSentence))
}

func sentences(random *rand.Rand, count int) string {
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	var text strings.Builder
	for range count {
		fmt.Fprintf(&text, "The %s %s the %s %s the %s. ",
			pick("farmer", "teacher", "doctor", "driver", "student", "neighbor", "painter", "cook"),
			pick("left", "found", "moved", "cleaned", "carried", "dropped", "kept", "saw"),
			pick("basket", "chair", "ladder", "coat", "bucket", "table", "rope", "lamp"),
			pick("near", "behind", "beside", "outside"),
			pick("barn", "school", "river", "market", "station", "bridge", "garden", "church"))
	}
	return text.String()
}
