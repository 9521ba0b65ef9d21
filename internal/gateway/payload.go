package gateway

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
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
	tooLarge := apiError{http.StatusRequestEntityTooLarge, "request_too_large", fmt.Sprintf("a request may be %d MiB at most", limit>>20)}
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), trustedLength)+bytes.MinRead))
	if r.Body != nil {
		if _, err := buffer.ReadFrom(io.LimitReader(r.Body, limit+1)); err != nil {
			return nil, apiError{http.StatusBadRequest, "request_cut", "the request broke off"}
		}
	}
	if int64(buffer.Len()) > limit {
		return nil, tooLarge
	}
	p := &payload{data: buffer.Bytes()}
	// encoding/json would take some milliseconds over a long prompt. Nothing writes to data.
	if name := gjson.Get(unsafe.String(unsafe.SliceData(p.data), len(p.data)), "model"); name.Type == gjson.String && name.Index > 0 {
		p.model, p.start, p.end = name.Str, name.Index, name.Index+len(name.Raw)
	}
	return p, nil
}

// naming returns the payload for a model, every other byte untouched. With "" it stays as it is.
func (p *payload) naming(model string) *payload {
	if model == "" || model == p.model || p.start == 0 {
		return p
	}
	quoted, _ := json.Marshal(model) // a string always can be
	return &payload{data: slices.Concat(p.data[:p.start], quoted, p.data[p.end:])}
}

func (p *payload) size() int64 { return int64(len(p.data)) }

func (p *payload) open() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(p.data)), nil }
