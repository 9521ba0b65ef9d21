package verify

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// haystack returns a prompt of about the given size with the secret in its middle.
// Its words are common ones, a token each in most vocabularies.
func haystack(secret string, tokens, seed int) string {
	const (
		framingTokens     = 50
		tokensPerSentence = 9
	)
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }

	var text strings.Builder
	text.WriteString("Read this text and remember the secret password in it.\n\n")
	sentences := max(2, (tokens-framingTokens)/tokensPerSentence)
	for i := range sentences {
		if i == sentences/2 {
			fmt.Fprintf(&text, "\n\nThe secret password is %s.\n\n", secret)
		}
		fmt.Fprintf(&text, "The %s %s the %s %s the %s. ",
			pick("farmer", "teacher", "doctor", "driver", "student", "neighbor", "painter", "cook"),
			pick("left", "found", "moved", "cleaned", "carried", "dropped", "kept", "saw"),
			pick("basket", "chair", "ladder", "coat", "bucket", "table", "rope", "lamp"),
			pick("near", "behind", "beside", "outside"),
			pick("barn", "school", "river", "market", "station", "bridge", "garden", "church"))
	}
	text.WriteString("\n\nWhat is the secret password?")
	return text.String()
}
