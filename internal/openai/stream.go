package openai

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const maxToolCalls = 128

// Delta is one piece of a streamed reply. Both fields are empty for a piece of a tool call.
type Delta struct {
	Content, Reasoning string
}

// Stream asks for a completion and calls onDelta for each piece that holds
// generated text. A stream that carries an error, or ends without a finish
// reason and [DONE], is an error.
func (c *Client) Stream(ctx context.Context, request Request, onDelta func(Delta)) (Reply, error) {
	var body io.ReadCloser
	err := c.sendChat(request.wire(true), func(wire wireRequest) (err error) {
		body, err = c.send(ctx, chatPath, wire)
		return err
	})
	if err != nil {
		return Reply{}, err
	}
	defer body.Close()
	return c.readStream(body, onDelta)
}

func (c *Client) readStream(body io.Reader, onDelta func(Delta)) (Reply, error) {
	var parts assembly
	for events := newEventReader(body); ; {
		data, isError, err := events.next()
		switch {
		case errors.Is(err, io.EOF):
			return Reply{}, fmt.Errorf("the stream ended without [DONE], after %d deltas", parts.deltas)
		case err != nil:
			return Reply{}, fmt.Errorf("the stream broke off after %d deltas: %w", parts.deltas, err)
		case isError:
			return Reply{}, c.errorEvent(data)
		case string(data) == "[DONE]":
			return parts.finish()
		}
		var chunk wireReply
		if json.Unmarshal(data, &chunk) != nil {
			return Reply{}, fmt.Errorf("an event of the stream is not the expected JSON: %s", c.Quote(string(data)))
		}
		if chunk.Error != nil {
			return Reply{}, c.errorEvent(*chunk.Error)
		}
		if err := parts.add(&chunk, onDelta); err != nil {
			return Reply{}, err
		}
	}
}

func (c *Client) errorEvent(event []byte) error {
	return fmt.Errorf("the stream carried an error: %s", c.Quote(errorMessage(event)))
}

// assembly puts a reply together from the events of its stream.
type assembly struct {
	reply              Reply
	content, reasoning strings.Builder
	calls              []struct{ name, arguments []byte }
	deltas, size       int
}

func (a *assembly) add(chunk *wireReply, onDelta func(Delta)) error {
	if chunk.Usage != (Usage{}) {
		a.reply.Usage = chunk.Usage
	}
	if chunk.Timings != nil {
		a.reply.Timings = chunk.Timings
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := &chunk.Choices[0]
	if choice.FinishReason != "" {
		a.reply.FinishReason = choice.FinishReason
	}
	delta := Delta{choice.Delta.Content, choice.Delta.reasoning()}
	a.content.WriteString(delta.Content)
	a.reasoning.WriteString(delta.Reasoning)
	size := len(delta.Content) + len(delta.Reasoning)
	for _, piece := range choice.Delta.ToolCalls {
		if piece.Index < 0 || piece.Index >= maxToolCalls {
			return fmt.Errorf("the stream has a tool call numbered %d; the limit is %d calls",
				piece.Index, maxToolCalls)
		}
		for len(a.calls) <= piece.Index {
			a.calls = append(a.calls, struct{ name, arguments []byte }{})
		}
		call := &a.calls[piece.Index]
		call.name = append(call.name, piece.Function.Name...)
		call.arguments = append(call.arguments, piece.Function.Arguments...)
		size += len(piece.Function.Name) + len(piece.Function.Arguments)
	}
	a.size += size
	if a.size > maxReplyBytes {
		return errTooLarge
	}
	if size > 0 {
		a.deltas++
		onDelta(delta)
	}
	return nil
}

func (a *assembly) finish() (Reply, error) {
	if a.reply.FinishReason == "" {
		return Reply{}, errors.New("the stream ended without a finish reason")
	}
	a.reply.Content, a.reply.Reasoning = a.content.String(), a.reasoning.String()
	for _, call := range a.calls {
		a.reply.ToolCalls = append(a.reply.ToolCalls, ToolCall{string(call.name), string(call.arguments)})
	}
	return a.reply, nil
}

// eventReader splits a stream of server-sent events.
type eventReader struct {
	lines *bufio.Scanner
	data  []byte
}

func newEventReader(r io.Reader) *eventReader {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxReplyBytes)
	return &eventReader{lines: lines}
}

// next returns the data of the next event, valid until the following call, and
// whether the event is marked as an error. After the last one it returns io.EOF.
func (r *eventReader) next() (data []byte, isError bool, err error) {
	r.data = r.data[:0]
	for r.lines.Scan() {
		line := bytes.TrimPrefix(r.lines.Bytes(), []byte("\ufeff"))
		if len(line) == 0 && len(r.data) > 0 {
			return r.data, isError, nil
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch string(field) {
		case "event":
			isError = string(value) == "error"
		case "error": // older llama.cpp
			isError = true
			fallthrough
		case "data":
			if len(r.data) > 0 {
				r.data = append(r.data, '\n')
			}
			r.data = append(r.data, value...)
		}
		if len(r.data) > maxReplyBytes {
			return nil, false, errTooLarge
		}
	}
	err = r.lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return nil, false, errTooLarge
	}
	if err == nil && len(r.data) > 0 {
		return r.data, isError, nil
	}
	return nil, false, cmp.Or(err, io.EOF)
}
