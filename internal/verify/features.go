package verify

import (
	"fmt"
	"strings"

	"club/internal/remedy"
)

// Features are what a server is meant to do beyond plain chat.
type Features struct{ Tools, Reasoning, Speculative bool }

// ParseFeatures reads the values of --expect, each a name or a list with commas.
func ParseFeatures(names []string) (Features, error) {
	var features Features
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		name = strings.TrimSpace(name)
		switch strings.ToLower(name) {
		case "":
		case "tools":
			features.Tools = true
		case "reasoning":
			features.Reasoning = true
		case "speculative":
			features.Speculative = true
		default:
			known := []string{"tools", "reasoning", "speculative"}
			err := fmt.Errorf("unknown feature %.100q%s", name, remedy.DidYouMean(name, known))
			return Features{}, remedy.Attach(err, "give --expect any of %s", strings.Join(known, ","))
		}
	}
	return features, nil
}
