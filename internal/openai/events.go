package openai

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
)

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
