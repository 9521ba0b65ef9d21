package verify

import (
	"context"
	"fmt"

	"club/internal/openai"
)

// The essay and the recall prompt run side by side, in llama.cpp perhaps within one
// shared context. Their shares leave room for a wordier tokenizer and for thinking.
const (
	essayShare  = 0.25
	recallShare = 0.55
)

// quality is check 7: long output stays sound, and so does long input.
func (g *gate) quality() check {
	return check{name: nameQuality, parts: []part{
		g.question(ability{name: writesEssay, size: g.essaySize(), long: true}, g.writeEssay),
		g.question(ability{name: recallsFact, size: g.recallSize()}, g.recallFact),
	}}
}

func (g *gate) essaySize() int  { return g.shrink(g.EssayTokens, essayShare) }
func (g *gate) recallSize() int { return g.shrink(g.RecallTokens, recallShare) }

// writeEssay asks for more than the budget holds. A model that stops early anyway is
// asked to go on, since forcing it past its end (ignore_eos) makes a healthy one babble.
func (g *gate) writeEssay(ctx context.Context, seed int) (string, error) {
	size := g.essaySize()
	prompts := []string{
		fmt.Sprintf("Write a detailed essay of at least %d words on the history of sea travel, "+
			"from the first rafts to modern ships. Use full paragraphs.", max(1000, size*5/4)),
		"Continue the essay with a long chapter on how sailors found their way.",
		"Continue the essay with a long chapter on daily life in port cities.",
		"Continue the essay with a long chapter on storms and rescue at sea.",
	}
	var conversation []openai.Message
	var last reply
	written := 0
	for _, prompt := range prompts {
		conversation = append(conversation, openai.UserSays(prompt)...)
		request := openai.Request{Messages: conversation, MaxTokens: size - written, Seed: seed}
		answer, err := g.ask(ctx, streamed, request)
		if err != nil {
			return "", err
		}
		if err := CheckProse(g.client, "the essay", answer.Content); err != nil {
			return "", err
		}
		if answer.Content == "" {
			break
		}
		last, written = answer, written+answer.tokens()
		if written >= size*9/10 {
			break
		}
		conversation = append(conversation, openai.Message{Role: "assistant", Content: answer.Content})
	}
	if written < max(1, size/2) {
		return "", missIfFluent(last, "the essay ended after %d of %d tokens, though asked to go on", written, size)
	}
	return fmt.Sprintf("an essay of %d tokens is sound", written), nil
}
