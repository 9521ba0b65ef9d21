package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
)

const (
	maxErrorBytes = 64 << 10
	maxQuoteRunes = 160
)

// StatusError is an answer other than 200 OK.
type StatusError struct {
	Path string
	Code int
	// Message is the server's explanation, already passed through Client.Quote.
	Message string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s answered %d %s: %s", e.Path, e.Code, http.StatusText(e.Code), e.Message)
}

// Quote makes text from the server fit to show: quoted, escaped, cut short and
// without the API key.
func (c *Client) Quote(text string) string {
	if c.apiKey != "" {
		text = strings.ReplaceAll(text, c.apiKey, "***")
	}
	text = strings.TrimSpace(text)
	if start := fmt.Sprintf("%.*s", maxQuoteRunes, text); start != text {
		text = start + "…"
	}
	return strconv.Quote(text)
}

func (c *Client) refusal(path string, response *http.Response) error {
	// The status is the news; a body that breaks off only says less about it.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	return &StatusError{path, response.StatusCode, c.Quote(errorMessage(body))}
}

// errorMessage finds the sentence in {"error": {"message": …}}, {"error": …} or
// {"message": …}, and falls back on the body as it is.
func errorMessage(body []byte) string {
	var text string
	if json.Unmarshal(body, &text) == nil {
		return text
	}
	var wrapper struct {
		Error   json.RawMessage `json:"error"`
		Message string          `json:"message"`
	}
	if json.Unmarshal(body, &wrapper) == nil && wrapper.Error != nil {
		return errorMessage(wrapper.Error)
	}
	return cmp.Or(wrapper.Message, string(body))
}
