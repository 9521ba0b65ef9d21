package verify

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// minSameCosine leaves room for rounding, which depends on what else is in the batch.
const minSameCosine = 0.98

// pairedTexts are pairs that share their subject and some words, and neither with another pair.
// So a model needs no prefix and little English to match them.
var pairedTexts = []string{
	"The cat is sleeping on the warm sofa.", "A cat sleeps on a sofa.",
	"Central banks raised interest rates to fight inflation.", "Interest rates went up as banks fought inflation.",
	"Boil pasta in salted water for ten minutes.", "Cook your pasta ten minutes in boiling water with salt.",
	"Jupiter is our solar system's largest planet.", "No planet of this solar system is larger than Jupiter.",
}

// embed returns vectors of one size, each scaled to a length of 1.
func (g *gate) embed(ctx context.Context, texts ...string) ([][]float64, error) {
	answer, err := g.pool(ctx, texts...)
	if err != nil {
		return nil, err
	}
	for _, vector := range answer.Rows {
		if err := sameSize(answer.Rows[0], vector); err != nil {
			return nil, err
		}
		length := math.Sqrt(dot(vector, vector))
		if length == 0 {
			return nil, errors.New("a vector is all zeros")
		}
		for i := range vector {
			vector[i] /= length
		}
	}
	return answer.Rows, nil
}

// vectors checks that a text has one vector, whatever else is asked with it.
func (g *gate) vectors(ctx context.Context) (string, error) {
	const shortest = 1 // which a batch pads the most
	batch, err := g.embed(ctx, pairedTexts...)
	if err != nil {
		return "", err
	}
	alone, err := g.embed(ctx, pairedTexts[shortest])
	if err != nil {
		return "", err
	}
	if err := sameSize(batch[shortest], alone[0]); err != nil {
		return "", err
	}
	if cosine := dot(batch[shortest], alone[0]); cosine < minSameCosine {
		return "", fmt.Errorf("a text has one vector alone and another in a batch: their cosine is %.3f", cosine)
	}
	return fmt.Sprintf("%d finite numbers a text, the same alone and in a batch", len(alone[0])), nil
}

// similarity checks that each text is closest to its pair. Only the order counts, since some
// models keep every cosine near 0.8.
func (g *gate) similarity(ctx context.Context) (string, error) {
	vectors, err := g.embed(ctx, pairedTexts...)
	if err != nil {
		return "", err
	}
	leastRelated, mostUnrelated := 1.0, -1.0
	for i, vector := range vectors {
		pair := i ^ 1
		related := dot(vector, vectors[pair])
		for other := range vectors {
			if other == i || other == pair {
				continue
			}
			unrelated := dot(vector, vectors[other])
			if unrelated >= related {
				return "", fmt.Errorf("%q is no closer to %q (%.3f) than to %q (%.3f)",
					pairedTexts[i], pairedTexts[pair], related, pairedTexts[other], unrelated)
			}
			leastRelated, mostUnrelated = min(leastRelated, related), max(mostUnrelated, unrelated)
		}
	}
	return fmt.Sprintf("cosines from %.3f for related texts, up to %.3f for others", leastRelated, mostUnrelated), nil
}

func sameSize(a, b []float64) error {
	if len(a) != len(b) {
		return fmt.Errorf("one vector has %d numbers and another %d", len(a), len(b))
	}
	return nil
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
