package verify

import (
	"context"
	"fmt"
	"math"
	"slices"
)

const (
	rankQuery    = "What is the capital of France?"
	rightPassage = "Paris is the capital of France, and its largest city."
)

var wrongPassages = []string{
	"Bees make honey from nectar.",
	"Boil pasta in salted water for ten minutes, then drain it and add some olive oil.",
	"A guitar usually has six strings.",
}

// scores checks that each passage gets one finite score.
func (g *gate) scores(ctx context.Context) (string, error) {
	if _, err := g.pool(ctx, wrongPassages...); err != nil {
		return "", err
	}
	return fmt.Sprintf("a finite score for each of %d passages", len(wrongPassages)), nil
}

// ranking checks that the right passage comes first, wherever it stands in the list. Only the
// order counts, since some engines give probabilities and others logits.
func (g *gate) ranking(ctx context.Context) (string, error) {
	leastRight, mostWrong := math.Inf(1), math.Inf(-1)
	for place := range len(wrongPassages) + 1 {
		passages := slices.Insert(slices.Clone(wrongPassages), place, rightPassage)
		answer, err := g.pool(ctx, passages...)
		if err != nil {
			return "", err
		}
		scores := slices.Concat(answer.Rows...)
		right := scores[place]
		wrong := slices.Max(slices.Delete(scores, place, place+1))
		if wrong >= right {
			return "", fmt.Errorf("asked %q, it scored the right passage %.3g and a wrong one %.3g",
				rankQuery, right, wrong)
		}
		leastRight, mostWrong = min(leastRight, right), max(mostWrong, wrong)
	}
	return fmt.Sprintf("%.3g for the right passage in any place, up to %.3g for others", leastRight, mostWrong), nil
}
