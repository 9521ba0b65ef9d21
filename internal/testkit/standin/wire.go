package standin

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

func (e *engine) whole(req *request, reply reply) object {
	message := e.message(reply.tokens)
	message["role"] = "assistant"
	body := e.envelope("chat.completion", object{"message": message, "finish_reason": reply.finish})
	e.addUsage(body, req, reply)
	return body
}

func (e *engine) envelope(kind string, choice object) object {
	choice["index"] = 0
	return object{"id": "chatcmpl-standin", "object": kind, "model": e.Models[0], "choices": []object{choice}}
}

// message lays tokens out as a whole message or as a delta.
func (e *engine) message(tokens []token) object {
	var fields [toolArguments + 1]strings.Builder
	for _, token := range tokens {
		fields[token.field].WriteString(token.text)
	}
	message := object{"content": fields[content].String()}
	if e.Mode == nullContent && fields[content].Len() == 0 {
		message["content"] = nil
	}
	if thought := fields[reasoning].String(); thought != "" {
		message[e.reasoningKey()] = thought
	}
	function := object{"arguments": fields[toolArguments].String()}
	call := object{"index": 0, "function": function}
	if name := fields[toolName].String(); name != "" {
		call["id"], call["type"], function["name"] = "call-standin", "function", name
	}
	if fields[toolName].Len()+fields[toolArguments].Len() > 0 {
		message["tool_calls"] = []object{call}
	}
	return message
}

func (e *engine) reasoningKey() string {
	if e.Mode == reasoningContent || e.isLlamaCpp() {
		return "reasoning_content"
	}
	return "reasoning"
}

func (e *engine) addUsage(body object, req *request, reply reply) {
	prompt, n := req.promptTokens, len(reply.tokens)
	body["usage"] = object{"prompt_tokens": prompt, "completion_tokens": n, "total_tokens": prompt + n}
	if !e.isLlamaCpp() {
		return
	}
	timings := object{"cache_n": req.cachedTokens, "prompt_n": prompt - req.cachedTokens, "predicted_n": n}
	if drafts, accepted := e.speculate(n); drafts > 0 {
		timings["draft_n"], timings["draft_n_accepted"] = drafts*e.DraftDepth, accepted
	}
	body["timings"] = timings
}

func (e *engine) stream(ctx context.Context, w http.ResponseWriter, req *request, reply reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	chunk := func(delta object, finish any) object {
		return e.envelope("chat.completion.chunk", object{"delta": delta, "finish_reason": finish})
	}
	if e.Mode == cutStream || e.Mode == errorEvent {
		reply.tokens = reply.tokens[:len(reply.tokens)/2]
	}
	e.sendJSON(w, chunk(object{"role": "assistant", "content": ""}, nil))
	if !e.decode(ctx, reply.tokens, func(tokens []token) { e.sendJSON(w, chunk(e.message(tokens), nil)) }) {
		return
	}
	switch e.Mode {
	case cutStream:
		panic(http.ErrAbortHandler) // net/http's way to drop the connection
	case errorEvent:
		e.sendJSON(w, errorBody(http.StatusInternalServerError, "EngineCore encountered an issue."))
	case noFinishReason:
	default:
		e.sendJSON(w, chunk(object{}, reply.finish))
	}
	if req.StreamOptions.Usage {
		last := chunk(nil, nil)
		last["choices"] = []object{}
		if e.Mode == bareUsageChunk {
			delete(last, "choices")
		}
		e.addUsage(last, req, reply)
		e.sendJSON(w, last)
	}
	if e.Mode != noDone {
		e.send(w, "[DONE]")
	}
}

func (e *engine) sendJSON(w http.ResponseWriter, body object) {
	data, _ := json.Marshal(body) // holds only strings and numbers
	e.send(w, string(data))
}

// send ignores errors: a client that has gone shows in the request's context.
func (e *engine) send(w http.ResponseWriter, data string) {
	event := "data: " + data + "\n\n"
	switch e.Mode {
	case crlf:
		event = strings.ReplaceAll(event, "\n", "\r\n")
	case comments:
		event = ": keep-alive\n\n:\n" + event
	}
	_, _ = io.WriteString(w, event)
	_ = http.NewResponseController(w).Flush()
}
