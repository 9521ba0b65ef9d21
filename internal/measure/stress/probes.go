package stress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"club/internal/measure"
	"club/internal/measure/workload"
	"club/internal/openai"
	"club/internal/verify"
)

// Low enough to state a fact; above zero, so that seeds differ.
const factTemperature = 0.2

// needle plants a random secret in a prompt of so many tokens, or that share of the context.
func needle(tokens int, share float64) func(run, context.Context, int) (string, error) {
	return func(r run, ctx context.Context, seed int) (string, error) {
		colour := pick("amber", "crimson", "silver", "violet", "golden")
		animal := pick("falcon", "otter", "tiger", "walrus", "beetle")
		secret := fmt.Sprintf("%s %s %d", colour, animal, 10+rand.IntN(90))
		size := r.Share(tokens, share)
		reply, err := r.Ask(ctx, openai.Request{
			Messages:    openai.UserSays(r.Haystack(secret, size)),
			MaxTokens:   r.Share(1024, 0.03), // room for a model that always thinks
			Temperature: new(factTemperature),
			Seed:        seed,
		})
		if err != nil {
			return "", fmt.Errorf("with a prompt of about %d tokens: %w", size, err)
		}
		client, counted := r.Server.Client, reply.Usage.PromptTokens
		switch {
		case counted < size*3/4:
			return "", fmt.Errorf("the server read %d of about %d tokens, so it cuts long prompts short", counted, size)
		case !strings.Contains(strings.ToLower(reply.Content), secret):
			said := client.Quote(reply.Content)
			return "", verify.WrongAnswer("asked to recall %q from %d tokens, it said %s", secret, counted, said)
		}
		detail := fmt.Sprintf("recalled a secret from %d tokens", counted)
		return detail, verify.CheckLoops(client, "the answer", reply.Content)
	}
}

func pick(words ...string) string { return words[rand.IntN(len(words))] }

const (
	codingPuzzle = `A warehouse is a grid of free cells, walls, keys (a to f) and doors (A to F). ` +
		`A robot moves one cell at a time
and passes a door only once it holds its key. Write a Python program that finds the fewest moves to collect every key,
or -1. Explain the approach and its complexity, and add tests.`

	reasoningPuzzle = `Twelve coins look alike, but one is either heavier or lighter than the rest. ` +
		`Work out how three weighings
on a balance find it and tell which it is. Check all 24 cases, prove that fourteen coins are too many, and write the
solution up as an essay.`

	minReasoningTokens = 500
)

func (r run) coding(ctx context.Context, seed int) (string, error) {
	request := openai.Request{Messages: openai.UserSays(codingPuzzle), MaxTokens: r.Share(4096, 0.5), Seed: seed}
	reply, err := r.Ask(ctx, request)
	if err != nil {
		return "", err
	}
	return r.checkLong(reply)
}

func (r run) reasoning(ctx context.Context, seed int) (string, error) {
	if r.NoReasoning != "" {
		return "", verify.NotApplicableError(r.NoReasoning)
	}
	reply, err := r.Ask(ctx, openai.Request{
		Messages: openai.UserSays(reasoningPuzzle), Thinking: true, MaxTokens: r.Share(8192, 0.75), Seed: seed,
	})
	tokens := reply.Usage.CompletionTokens
	switch {
	case err != nil:
		return "", err
	case reply.Reasoning == "" && !r.Declared:
		return "", verify.NotApplicableError("with thinking on, the model answers without reasoning")
	case reply.Reasoning == "":
		return "", verify.WrongAnswer("with thinking on, the reasoning field was empty")
	case tokens < minReasoningTokens:
		return "", verify.WrongAnswer("it stopped after %d tokens, under the %d needed", tokens, minReasoningTokens)
	}
	return r.checkLong(reply)
}

func (r run) checkLong(reply measure.Timing) (string, error) {
	text := reply.Reasoning + reply.Content
	if strings.TrimSpace(text) == "" {
		return "", verify.WrongAnswer("the reply is empty")
	}
	detail := fmt.Sprintf("wrote %d tokens without a loop", reply.Usage.CompletionTokens)
	return detail, verify.CheckLoops(r.Server.Client, "the reply", text)
}

// How vLLM and llama.cpp refuse an image, and the usual words of others.
var imageRefused = regexp.MustCompile(
	`(?i)not a multimodal|at most 0 image|image.* not support|not support\w* (image|vision)`)

// Each seed has its own colour, none of them the first that a blind model would guess.
var colours = []struct {
	name string
	color.Color
}{
	{"orange", color.RGBA{255, 140, 0, 255}},
	{"green", color.RGBA{0, 170, 0, 255}},
	{"yellow", color.RGBA{255, 255, 0, 255}},
}

func (r run) vision(ctx context.Context, seed int) (string, error) {
	if r.NoVision != "" {
		return "", verify.NotApplicableError(r.NoVision)
	}
	colour := colours[seed%len(colours)]
	var picture bytes.Buffer
	filled := image.NewPaletted(image.Rect(0, 0, 448, 448), color.Palette{colour.Color})
	if err := png.Encode(&picture, filled); err != nil {
		return "", err
	}
	const question = "Which colour fills this image? Answer in one word."
	reply, err := r.Ask(ctx, openai.Request{
		Messages:    []openai.Message{{Role: "user", Content: question, PNG: picture.Bytes()}},
		MaxTokens:   r.Share(1024, 0.1),
		Temperature: new(factTemperature),
		Seed:        seed,
	})
	if refusal, ok := errors.AsType[*openai.StatusError](err); ok && imageRefused.MatchString(refusal.Message) {
		return "", verify.NotApplicableError("the server does not take images: " + refusal.Message)
	}
	if err != nil {
		return "", err
	}
	if !strings.Contains(strings.ToLower(reply.Content), colour.name) {
		said := r.Server.Client.Quote(reply.Content)
		return "", verify.WrongAnswer("shown an image in %s, it said %s", colour.name, said)
	}
	return "saw that the image is " + colour.name, nil
}

var editorTools = []openai.Tool{
	workload.ReadFile,
	workload.Tool("write_file", "Create or replace a file.", "path", "content"),
	workload.Tool("edit_file", "Replace text in a file.", "path", "old", "new"),
	workload.Tool("delete_file", "Delete a file.", "path"),
	workload.Tool("list_folder", "List the files in a folder.", "path"),
	workload.Tool("search", "Find lines that match a pattern.", "pattern", "path"),
	workload.Tool("run_command", "Run a shell command.", "command"),
	workload.Tool("run_tests", "Run the tests of a package.", "package"),
	workload.Tool("show_diff", "Show the changes since a commit.", "commit"),
	workload.Tool("ask_user", "Ask the user a question.", "question"),
}

const editorRules = `You are a coding agent inside an editor. Read a file before you change it, make the smallest change
that does the job, and run the tests afterwards. Ask before you delete anything. The project's notes follow.

`

func (r run) toolResult(ctx context.Context, seed int) (string, error) {
	return r.actAsAgent(ctx, seed, editorTools[:1], slices.Concat(
		openai.UserSays("Read diary.txt and tell me in two sentences what it is about."),
		workload.FileRead("diary.txt", r.Filler(r.Share(25_000, 0.5)))))
}

func (r run) ideAgent(ctx context.Context, seed int) (string, error) {
	return r.actAsAgent(ctx, seed, editorTools, []openai.Message{
		{Role: "system", Content: editorRules + r.Filler(r.Share(6000, 0.15))},
		{Role: "user", Content: "The tests of the billing package fail since yesterday. Find out why."},
	})
}

func (r run) multiTurn(ctx context.Context, seed int) (string, error) {
	return r.actAsAgent(ctx, seed, editorTools[:3], slices.Concat(
		openai.UserSays("Which port does the shop listen on? It is in shop.ini."),
		workload.FileRead("shop.ini", "[server]\nport = 7420\nworkers = 2\n"),
		[]openai.Message{{Role: "assistant", Content: "It listens on port 7420."}},
		openai.UserSays("Thanks. Now give it four workers.")))
}

func (r run) actAsAgent(ctx context.Context, seed int, tools []openai.Tool, messages []openai.Message) (string, error) {
	if r.NoTools != "" {
		return "", verify.NotApplicableError(r.NoTools)
	}
	request := openai.Request{Messages: messages, Tools: tools, MaxTokens: r.Share(2048, 0.15), Seed: seed}
	reply, err := r.Ask(ctx, request)
	if err != nil {
		return "", err
	}
	did := "replied"
	if len(reply.ToolCalls) > 0 {
		did = "called " + r.Server.Client.Quote(reply.ToolCalls[0].Name)
	}
	detail := fmt.Sprintf("%s after a prompt of %d tokens", did, reply.Usage.PromptTokens)
	return detail, workload.CheckReply(r.Server.Client, reply.Reply)
}
