package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"club/internal/openai"
)

type kind int

const (
	chat       kind = iota // a short prompt and a long reply
	prefill                // a long prompt and next to no reply
	concurrent             // several streams at once, with replies of a fixed length
	session                // several conversations at once, each of which grows turn by turn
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
	// resultWords is the filler in each of a session's tool results.
	resultWords int
	maxTokens   int
}

// turns is the number of requests that a stream makes in a round.
func (s shape) turns() int {
	if s.kind == session {
		return sessionTurns
	}
	return 1
}

func (s shape) fixedLength() bool { return s.kind == concurrent || s.kind == session }

const continueTask = "Write a long story that goes on from these notes."

// The first two prompts and all sizes but the session's are club-3090's, so that figures compare.
var shapes = []shape{
	{name: "narrative", kind: chat, maxTokens: 1000,
		task: "Write a detailed 800-word essay explaining transformer attention."},
	{name: "code", kind: chat, maxTokens: 800,
		task: "Write a Python implementation of quicksort with comments explaining each step."},
	{name: "prefill-10k", kind: prefill, promptTokens: 10_000, maxTokens: prefillReply, task: continueTask},
	{name: "prefill-90k", kind: prefill, promptTokens: 90_000, maxTokens: prefillReply, task: continueTask},
	{name: "generation", kind: concurrent, promptTokens: 512, maxTokens: 256, task: continueTask},
	{name: "agent", kind: concurrent, promptTokens: 16_000, maxTokens: 256, task: continueTask},
	{name: Session, kind: session, promptTokens: openingTokens, maxTokens: 150, task: continueTask},
}

// Sizes returns the tokens of a shape's padded prompt and of its reply, or 0 for an unknown name.
func Sizes(name string) (prompt, reply int) {
	for _, s := range shapes {
		if s.name == name {
			return s.promptTokens, s.maxTokens
		}
	}
	return 0, 0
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
		MaxTokens: s.maxTokens, IgnoreEOS: s.fixedLength(),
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
