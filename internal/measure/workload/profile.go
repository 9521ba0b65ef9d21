package workload

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"club/internal/engine/engines"
	"club/internal/launch"
	"club/internal/measure"
	"club/internal/openai"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/verify"
)

// Profile is what a server can take.
type Profile struct {
	Context int
	// Declared is set if a variant says which features there are.
	Declared bool
	// Each of these says why the feature is missing, or is empty.
	NoTools, NoReasoning, NoVision string
	// Density is the server's count of tokens for one token of filler.
	Density float64
}

func declared(identity *launch.Identity, context int) Profile {
	p := Profile{Context: context, Declared: identity != nil}
	if identity == nil {
		return p
	}
	v := identity.Variant
	traits, _ := engines.Of(v).Traits(v) // checked before the container was made
	missing := func(feature string, has bool) string {
		switch {
		case slices.Contains(v.Verify.Skip, feature):
			return "the variant's verify.skip lists " + feature
		case !has:
			return "the variant has no parser for " + feature
		}
		return ""
	}
	p.NoTools, p.NoReasoning = missing("tools", traits.Tools), missing("reasoning", traits.Reasoning)
	if v.Args.Flag("language-model-only", false) {
		p.NoVision = "the variant sets language-model-only"
	}
	return p
}

// Calibrate completes the profile from the server's answers, and warms it up.
func (s *Subject) Calibrate(ctx context.Context, report progress.Sink) error {
	report.Step("Measuring how the server counts tokens")
	if err := s.calibrate(ctx); err != nil {
		return remedy.Attach(err, "%s", Advice(measure.CauseOf(err)))
	}
	return nil
}

func (s *Subject) calibrate(ctx context.Context) error {
	if _, err := s.CheckRestart(ctx); err != nil {
		return err
	}
	// The difference of two sizes leaves the chat template out.
	sizes := [2]int{90, 90 + s.Share(1800, 0.25)}
	var counted [2]int
	for i, size := range sizes {
		reply, err := s.Ask(ctx, openai.Request{Messages: openai.UserSays(verify.Filler(size, 1)), MaxTokens: 1})
		if err != nil {
			return err
		}
		counted[i] = reply.Usage.PromptTokens
	}
	const minDensity = 0.25
	s.Density = float64(counted[1]-counted[0]) / float64(sizes[1]-sizes[0])
	if s.Density < minDensity {
		return measure.NoUsage.Errorf("the server counts %d and %d tokens in prompts of about %d and %d",
			counted[0], counted[1], sizes[0], sizes[1])
	}
	if s.Declared {
		return nil
	}
	return s.tryTools(ctx)
}

func (s *Subject) tryTools(ctx context.Context) error {
	if s.Server.NoTools {
		s.NoTools = "the model's chat template has no place for tools"
		return nil
	}
	hello := openai.UserSays("Say hello.")
	_, err := s.Ask(ctx, openai.Request{Messages: hello, Tools: []openai.Tool{ReadFile}, MaxTokens: 16})
	refusal := verify.ToolsRefusal(err)
	if refusal != "" {
		s.NoTools = "the server does not take tools: " + refusal
	} else if measure.Fatal(err) {
		return err
	}
	return ctx.Err()
}

// Share caps a number of tokens at a share of the context.
func (p Profile) Share(tokens int, share float64) int {
	return min(tokens, int(share*float64(p.Context)))
}

// ReadFile is the tool whose results make a conversation long.
var ReadFile = Tool("read_file", "Read a file of the project.", "path")

// Tool describes a function whose parameters are all strings.
func Tool(name, description string, parameters ...string) openai.Tool {
	properties := map[string]any{}
	for _, parameter := range parameters {
		properties[parameter] = map[string]string{"type": "string"}
	}
	object := map[string]any{"type": "object", "properties": properties, "required": parameters}
	schema, _ := json.Marshal(object) // only strings
	return openai.Tool{Name: name, Description: description, Parameters: schema}
}

// FileRead is a call of ReadFile and its result.
func FileRead(path, content string) []openai.Message {
	call := openai.ToolCall{Name: ReadFile.Name, Arguments: fmt.Sprintf(`{"path": %q}`, path)}
	return []openai.Message{
		{Role: "assistant", ToolCalls: []openai.ToolCall{call}},
		{Role: "tool", ToolCallID: openai.CallID(0), Content: content},
	}
}

// Filler is text that the server counts as about so many tokens, and has in no cache.
func (p Profile) Filler(tokens int) string {
	return verify.Filler(int(float64(tokens)/p.Density), rand.Int())
}

// Haystack is Filler with a secret in the middle, and the question for it.
func (p Profile) Haystack(secret string, tokens int) string {
	return verify.Haystack(secret, int(float64(tokens)/p.Density), rand.Int())
}

// CheckReply returns a wrong answer unless the reply is sound prose or sound calls.
func CheckReply(client *openai.Client, reply openai.Reply) error {
	cutOff := reply.FinishReason == "length"
	for _, call := range reply.ToolCalls {
		var arguments map[string]any
		if json.Unmarshal([]byte(call.Arguments), &arguments) != nil && !cutOff {
			return verify.WrongAnswer("a call's arguments are not a JSON object: %s", client.Quote(call.Arguments))
		}
	}
	stillThinking := cutOff && strings.TrimSpace(reply.Reasoning) != ""
	if strings.TrimSpace(reply.Content) == "" && len(reply.ToolCalls) == 0 && !stillThinking {
		return verify.WrongAnswer("the reply is empty")
	}
	if err := verify.CheckLoops(client, "the reasoning", reply.Reasoning); err != nil {
		return err
	}
	return verify.CheckProse(client, "the reply", reply.Content)
}
