package standin

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	thinkingTokens  = 150
	smallTalkTokens = 60
	// Longer than any prompt of the gate but the one with the planted fact.
	longPromptTokens = 400
)

var (
	sumQuestion = regexp.MustCompile(`(\d+) \+ (\d+)`)
	plantedFact = regexp.MustCompile(`(?i)the secret password is [\w ]+\.`)
)

// field is the part of a message that a token belongs to.
type field int

const (
	content field = iota
	reasoning
	toolName
	toolArguments
)

type token struct {
	field field
	text  string
}

type reply struct {
	tokens []token
	finish string
}

func tokenize(into field, text string) []token {
	var tokens []token
	for word := range strings.SplitAfterSeq(text, " ") {
		if word != "" {
			tokens = append(tokens, token{into, word})
		}
	}
	return tokens
}

// answer plays the model and the engine's parsers.
func (e *engine) answer(req *request) reply {
	tokens := e.think(req)
	switch {
	case e.Mode == exclamations:
		tokens = slices.Repeat([]token{{content, "!"}}, req.MaxTokens)
	case len(req.Tools) > 0:
		tokens = append(tokens, e.call(req)...)
	default:
		tokens = append(tokens, tokenize(content, e.say(req))...)
	}
	if req.IgnoreEOS {
		tokens = append(tokens, tokenize(content, prose(req.Seed, req.MaxTokens-len(tokens)))...)
	}
	switch {
	case len(tokens) >= req.MaxTokens:
		return reply{tokens[:req.MaxTokens], "length"}
	case slices.ContainsFunc(tokens, func(t token) bool { return t.field == toolName }):
		return reply{tokens, "tool_calls"}
	}
	return reply{tokens, "stop"}
}

func (e *engine) think(req *request) []token {
	switch {
	case !e.Reasoning || !req.Template.Thinking && e.Mode != alwaysThinks:
		return nil
	case e.Mode == parserOff:
		// The opening tag is part of the prompt, so only the closing one is generated.
		return tokenize(content, prose(req.Seed, thinkingTokens)+"\n</think>\n\n")
	case e.Mode == endlessThinking && len(req.Tools) == 0:
		return tokenize(reasoning, prose(req.Seed, req.MaxTokens))
	}
	return tokenize(reasoning, prose(req.Seed, thinkingTokens))
}

func (e *engine) call(req *request) []token {
	name := req.Tools[0].Function.Name
	switch {
	case e.isWeak() && req.ToolChoice != "required":
		return tokenize(content, "I am sorry, but I have no way to look up the weather at this time.")
	case e.Mode == forcedCallLost:
		return nil
	case e.Mode == untaggedCall && req.ToolChoice != "required":
		return tokenize(content, `{"name": "`+name+`", "parameters": {"city": "Lisbon"}}`)
	}
	if e.Mode == callAsText || e.Mode == streamedCallAsText && req.Stream {
		const city = "<parameter=city>\nLisbon\n</parameter>"
		return tokenize(content, "<tool_call>\n<function="+name+">\n"+city+"\n</function>\n</tool_call>")
	}
	tokens, arguments := []token{{toolName, name}}, `{"city": "Lisbon"}`
	switch e.Mode {
	case brokenArguments:
		arguments = `{"city": "Lisbon"`
	case wrongArguments:
		arguments = `{"city": 7}`
	case tagBesideCall:
		tokens = append(tokenize(content, "<tool_call>\n"), tokens...)
	}
	return append(tokens, tokenize(toolArguments, arguments)...)
}

func (e *engine) isWeak() bool {
	return slices.Contains([]string{weakModel, forcedCallLost, longPromptGarbage, cacheGarbage}, e.Mode)
}

func (e *engine) say(req *request) string {
	question := req.question()
	switch {
	case e.Mode == longPromptCollapse && req.promptTokens > longPromptTokens:
		return strings.Repeat("the ", req.MaxTokens)
	case e.Mode == longPromptGarbage && req.promptTokens > longPromptTokens,
		e.Mode == cacheGarbage && req.promptTokens > longPromptTokens && req.cachedTokens > 0:
		return babble(req.Seed, req.MaxTokens, randomTokens)
	case e.isWeak() && !strings.Contains(question, "essay"):
		return "That is a hard question, and I do not think that the text gives any answer to it."
	case plantedFact.MatchString(question) && e.Mode == corruptCache && req.cachedTokens > 0:
		return "The notes mention no password."
	case plantedFact.MatchString(question):
		return plantedFact.FindString(question)
	case strings.Contains(question, "capital of France"):
		if e.Mode == oneWrongAnswer && !e.erred.Swap(true) {
			return "The capital of France is Lyon."
		}
		return "The capital of France is Paris."
	case sumQuestion.MatchString(question):
		terms := sumQuestion.FindStringSubmatch(question)
		a, _ := strconv.Atoi(terms[1])
		b, _ := strconv.Atoi(terms[2])
		return fmt.Sprintf("The sum is %d.", a+b)
	case strings.Contains(question, "essay"):
		return e.essay(req)
	case e.Mode == otherWording:
		return prose(req.Seed+1, smallTalkTokens)
	}
	return prose(req.Seed, smallTalkTokens)
}
