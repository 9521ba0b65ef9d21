package standin

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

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
