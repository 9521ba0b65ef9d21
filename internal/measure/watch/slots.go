package watch

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
)

const maxSlotsBytes = 8 << 20

// slotsClient follows no redirect, which would answer for another server.
var slotsClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type slot struct {
	Busy bool `json:"is_processing"`
	Next []struct {
		// Until a request has read its prompt, Decoded is that of the one before.
		Decoding bool    `json:"has_next_token"`
		Decoded  float64 `json:"n_decoded"`
	} `json:"next_token"`
}

// readSlots returns llama.cpp's slots, or none if it does not show them.
func readSlots(ctx context.Context, url, apiKey string) (slots []slot) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/slots", nil)
	if err != nil {
		return nil
	}
	if apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+apiKey)
	}
	response, err := slotsClient.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if json.NewDecoder(io.LimitReader(response.Body, maxSlotsBytes)).Decode(&slots) != nil {
		return nil
	}
	return slots
}

// addSlots counts the replies under way, which llama.cpp's counter leaves out
// until they end. Without slots, the count is known only while the engine is idle.
func (r *reading) addSlots(slots []slot) {
	if slots == nil && orZero(r.sum("llamacpp:requests_processing")) > 0 {
		r.generated = nil
	}
	for _, slot := range slots {
		switch {
		case !slot.Busy:
		case len(slot.Next) > 0 && slot.Next[0].Decoding && slot.Next[0].Decoded > 0:
			*r.generated += slot.Next[0].Decoded
		default:
			r.prefilling = true
		}
	}
}
