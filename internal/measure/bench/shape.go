package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"club/internal/measure"
	"club/internal/openai"
)

type kind int

const (
	chat       kind = iota // a short prompt and a long reply
	prefill                // a long prompt and next to no reply
	concurrent             // several streams at once, with replies of a fixed length
)

// prefillReply is enough tokens for some of them to be text.
const prefillReply = 8

// shape is a kind of request.
type shape struct {
	name string
	kind kind
	task string
	// promptTokens is what the task is padded to, with words of filler.
	promptTokens, words int
	maxTokens           int
}

const continueTask = "Write a long story that goes on from these notes."

// The first two prompts and all sizes are club-3090's, so that figures compare.
var shapes = []shape{
	{name: "narrative", kind: chat, maxTokens: 1000,
		task: "Write a detailed 800-word essay explaining transformer attention."},
	{name: "code", kind: chat, maxTokens: 800,
		task: "Write a Python implementation of quicksort with comments explaining each step."},
	{name: "prefill-10k", kind: prefill, promptTokens: 10_000, maxTokens: prefillReply, task: continueTask},
	{name: "prefill-90k", kind: prefill, promptTokens: 90_000, maxTokens: prefillReply, task: continueTask},
	{name: "generation", kind: concurrent, promptTokens: 512, maxTokens: 256, task: continueTask},
	{name: "agent", kind: concurrent, promptTokens: 16_000, maxTokens: 256, task: continueTask},
}

// ShapeNames lists the shapes in the order in which they are measured.
func ShapeNames() (names []string) {
	for _, s := range shapes {
		names = append(names, s.name)
	}
	return names
}

// request is a new one each time. A padded prompt opens with a nonce, so that no
// cache can answer for the engine.
func (s shape) request() openai.Request {
	prompt := s.task
	if s.kind != chat {
		prompt = fmt.Sprintf("%012d\n%s\n\n%s", rand.Int64N(1e12), filler(s.words), s.task)
	}
	return openai.Request{
		Messages:  openai.UserSays(prompt),
		MaxTokens: s.maxTokens, IgnoreEOS: s.kind == concurrent,
		Temperature: new(0.6), TopP: 0.95, TopK: 20,
	}
}

// Common words, which take a like number of tokens however they are drawn.
var sentenceParts = [][]string{
	strings.Fields("The One Each That Another Every"),
	strings.Fields("old young quiet busy tall careful tired local proud kind"),
	strings.Fields("farmer doctor pilot teacher driver painter judge student writer nurse"),
	strings.Fields("found moved opened sold checked painted carried lost built cleaned"),
	strings.Fields("a the one that"),
	strings.Fields("red small heavy broken new green round cheap wooden plain"),
	strings.Fields("box door table boat clock chair gate lamp wheel map"),
	strings.Fields("today. again. twice. early. outside. alone. slowly. yesterday."),
}

func filler(words int) string {
	drawn := make([]string, words)
	for i := range drawn {
		choices := sentenceParts[i%len(sentenceParts)]
		drawn[i] = choices[rand.IntN(len(choices))]
	}
	return strings.Join(drawn, " ")
}

// scale turns tokens into words of filler, for the server's tokenizer.
type scale struct {
	// overhead is the tokens of the chat template, the nonce and the task.
	overhead      int
	tokensPerWord float64
}

// size fits a shape to the options and to the served context.
func (b *benchmark) size(ctx context.Context, s shape) (shape, error) {
	if b.PromptTokens > 0 && s.kind != chat {
		s.promptTokens = b.PromptTokens
	}
	if b.MaxTokens > 0 && s.kind != prefill {
		s.maxTokens = b.MaxTokens
	}
	if limit := b.server.Context; limit > 0 {
		if s.maxTokens > limit/2 {
			s.maxTokens = max(1, limit/2)
			b.note("%s: replies are cut to %d tokens, to fit the context of %d", s.name, s.maxTokens, limit)
		}
		// A prompt's tokens are known only nearly.
		if room := (limit - s.maxTokens) * 95 / 100; s.promptTokens > room {
			s.promptTokens = room
			b.note("%s: prompts are cut to %d tokens, to fit the context of %d", s.name, room, limit)
		}
	}
	if s.kind == chat {
		return s, nil
	}
	if b.scale == (scale{}) {
		measured, err := b.calibrate(ctx, s)
		if err != nil {
			return s, err
		}
		b.scale = measured
	}
	s.promptTokens = max(s.promptTokens, b.scale.overhead)
	s.words = int(float64(s.promptTokens-b.scale.overhead) / b.scale.tokensPerWord)
	return s, nil
}

// calibrate has the server count a prompt without filler and one with some.
func (b *benchmark) calibrate(ctx context.Context, s shape) (scale, error) {
	b.report.Step("Counting a prompt's tokens")
	sample := min(400, max(len(sentenceParts), s.promptTokens/3))
	var tokens [2]int
	for i, words := range []int{0, sample} {
		s.words, s.maxTokens = words, 1
		timing, err := b.server.Time(ctx, s.request())
		if err != nil {
			return scale{}, err
		}
		tokens[i] = timing.Usage.PromptTokens
	}
	// No tokenizer packs ten words into a token.
	if tokens[1]-tokens[0] <= sample/10 {
		return scale{}, measure.NoUsage.Errorf("the server does not say how many tokens a prompt has")
	}
	return scale{tokens[0], float64(tokens[1]-tokens[0]) / float64(sample)}, nil
}
