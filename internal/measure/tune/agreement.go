package tune

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"club/internal/measure"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/verify"
)

const (
	answerTokens = 24
	// keptAgreement is how much of the start's agreement with itself a trial must keep.
	keptAgreement = 0.95
)

// question is asked after a text if it is long, since a coarse cache shows in what is read from far back.
type question struct {
	text string
	long bool
}

var questions = []question{
	{text: "Explain in two sentences why the sky is blue."},
	{text: "Write a Python function that reverses a string."},
	{text: "What is 17 times 23? Show the steps."},
	{text: "Translate into French: The library opens at nine and closes at five."},
	{text: "List the planets in order from the Sun."},
	{text: "Write a JSON object for a book, with its title, author and year."},
	{text: "Give a shell command that counts the lines of every text file in a folder."},
	{text: "How do I boil an egg?"},
	{text: "What is the difference between a list and a set in programming?"},
	{text: "Write an SQL query for the ten newest rows of the table orders."},
	{text: "A train goes 120 km in 90 minutes. What is its speed?"},
	{text: "Name the seasons, and describe each in a few words."},
	{text: "Write a polite note that moves a meeting to Tuesday."},
	{text: "What does a compiler do?"},
	{text: "Count from 41 to 60."},
	{text: "Repeat the first three sentences of the text above.", long: true},
	{text: "Repeat the last three sentences of the text above.", long: true},
	{text: "List the people in the text above.", long: true},
	{text: "List the places in the text above.", long: true},
	{text: "What happens to the ladder in the text above?", long: true},
}

// reference is what the start says.
type reference struct {
	// TextTokens is the length of the text before a long question.
	TextTokens int      `json:"text_tokens"`
	Answers    []string `json:"answers"`
	// Own is how far the start agrees with itself, in percent. Some engines never answer twice alike.
	Own float64 `json:"own_agreement_percent"`
}

// newReference has texts as long as the workload and the start's context allow.
func newReference(work workload) *reference {
	const longText, shortText = 2000, 200
	tokens := max(work.size(longText), shortText)
	if work.Context > 0 {
		tokens = min(tokens, work.Context/2)
	}
	return &reference{TextTokens: tokens}
}

// learn asks the start twice.
func (r *reference) learn(ctx context.Context, server *measure.Server, report progress.Sink) (err error) {
	report.Step("Noting what the start answers")
	r.Answers, err = r.ask(ctx, server, report)
	if err != nil {
		return err
	}
	again, err := r.ask(ctx, server, report)
	r.Own = agreement(r.Answers, again)
	return err
}

// compare returns a server's agreement with the start.
func (r *reference) compare(ctx context.Context, server *measure.Server, report progress.Sink) (float64, error) {
	report.Step("Comparing its answers with the start's")
	answers, err := r.ask(ctx, server, report)
	return agreement(r.Answers, answers), err
}

func (r *reference) least() float64 { return keptAgreement * r.Own }

// ask goes one by one and past the prefix cache, since a batch or a hit changes the arithmetic too.
func (r *reference) ask(ctx context.Context, server *measure.Server, report progress.Sink) ([]string, error) {
	answers := make([]string, len(questions))
	for i, q := range questions {
		report.Detail("question %d", i+1)
		prompt := q.text
		if q.long {
			prompt = fmt.Sprintf("%s\n\n%s", verify.Filler(r.TextTokens, i), q.text)
		}
		reply, err := server.Time(ctx, openai.Request{
			Messages: openai.UserSays(prompt), MaxTokens: answerTokens, Temperature: new(0.0), Seed: i + 1,
			CacheSalt: rand.Text(), CachePrompt: new(false),
		})
		if err != nil {
			return answers, err
		}
		answers[i] = reply.Reasoning + reply.Content
	}
	return answers, nil
}

// agreement is the percentage of words that are the same, among those that follow the same words. After a
// first difference two answers go their own ways, however sound both are, so the rest says nothing.
func agreement(expected, got []string) float64 {
	same, differing := 0, 0
	for i := range expected {
		a, b := strings.Fields(expected[i]), strings.Fields(got[i])
		shared := 0
		for shared < min(len(a), len(b)) && a[shared] == b[shared] {
			shared++
		}
		same += shared
		if shared < max(len(a), len(b)) {
			differing++
		}
	}
	return 100 * float64(same) / float64(max(same+differing, 1))
}
