package gateway

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"unsafe"

	"github.com/tidwall/gjson"
)

// payload is a request's body, kept so that it can wait and be sent again.
type payload struct {
	data  []byte
	model string
	// start and end enclose the model's name with its quotes. Both are 0 without one.
	start, end int
}

func readPayload(r *http.Request, limit int64) (*payload, error) {
	// A length that is only claimed gets no more than this in advance.
	const trustedLength = 2 << 20
	if r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), trustedLength)+bytes.MinRead))
	if r.Body != nil {
		if _, err := buffer.ReadFrom(io.LimitReader(r.Body, limit+1)); err != nil {
			return nil, apiError{http.StatusBadRequest, "request_cut", "the request broke off"}
		}
	}
	if int64(buffer.Len()) > limit {
		return nil, tooLarge(limit)
	}
	p := &payload{data: buffer.Bytes()}
	// encoding/json would take some milliseconds over a long prompt. Nothing writes to data.
	name := gjson.Get(unsafe.String(unsafe.SliceData(p.data), len(p.data)), "model")
	if name.Type == gjson.String && name.Index > 0 {
		p.model, p.start, p.end = name.Str, name.Index, name.Index+len(name.Raw)
	}
	return p, nil
}

func tooLarge(limit int64) error {
	message := fmt.Sprintf("a request may be %d MiB at most", limit>>20)
	return apiError{http.StatusRequestEntityTooLarge, "request_too_large", message}
}

func (p *payload) size() int64 { return int64(len(p.data)) }

// withModel returns the payload for a model, every other byte untouched. With "" it stays as it is.
func (p *payload) withModel(model string) pieces {
	// Go sends a single piece along with the headers, but to copy a megabyte takes a millisecond.
	const worthJoining = 32 << 10
	if model == "" || model == p.model || p.start == 0 {
		return pieces{p.data}
	}
	quoted, _ := json.Marshal(model) // a string always can be
	named := pieces{p.data[:p.start], quoted, p.data[p.end:]}
	if len(p.data) <= worthJoining {
		return pieces{slices.Concat(named...)}
	}
	return named
}

// pieces are a body as it is sent.
type pieces [][]byte

func (p pieces) size() (total int64) {
	for _, piece := range p {
		total += int64(len(piece))
	}
	return total
}

func (p pieces) open() (io.ReadCloser, error) {
	if len(p) == 1 {
		return io.NopCloser(bytes.NewReader(p[0])), nil
	}
	unread := net.Buffers(slices.Clone(p)) // reading uses it up
	return io.NopCloser(&unread), nil
}
