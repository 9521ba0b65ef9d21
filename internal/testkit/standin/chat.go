package standin

import (
	"context"
	"net/http"
	"time"
)

// A prompt is read about this many times faster than a reply is written, as on two 3090s.
const prefillSpeedup = 25

func (e *engine) serveChat(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	req := e.admit(w, r)
	if req == nil || !e.takeSlot(ctx) {
		return
	}
	defer e.releaseSlot()
	if e.Mode == frozen {
		<-ctx.Done()
		return
	}
	decodeFrom := time.Now().Add(e.FirstTokenDelay - e.TokenDelay)
	if !e.prefill(ctx, req) {
		return
	}
	reply := e.answer(req)
	if !waitUntil(ctx, decodeFrom) {
		return
	}
	if req.Stream {
		e.stream(ctx, w, req, reply)
	} else if e.decode(ctx, reply.tokens, func([]token) {}) {
		writeJSON(w, http.StatusOK, e.whole(req, reply))
	}
}

func (e *engine) takeSlot(ctx context.Context) bool {
	e.waiting.Add(1)
	defer e.waiting.Add(-1)
	select {
	case e.slots <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (e *engine) releaseSlot() { <-e.slots }

func (e *engine) prefill(ctx context.Context, req *request) bool {
	if e.PrefixCache {
		known := e.cache.store(req.CacheSalt, req.prompt)
		if req.CachePrompt == nil || *req.CachePrompt {
			req.cachedTokens = known
		}
		e.cacheQueries.Add(int64(req.promptTokens))
		e.cacheHits.Add(int64(req.cachedTokens))
	}
	defer e.cachedTokens.Add(int64(req.cachedTokens))
	defer e.promptTokens.Add(int64(req.promptTokens))
	if e.FirstTokenDelay > 0 {
		// The reply is made up halfway, where that work delays no request's start or first token.
		return waitUntil(ctx, time.Now().Add(e.FirstTokenDelay/2))
	}
	return waitUntil(ctx, time.Now().Add(e.TokenDelay*time.Duration(req.promptTokens-req.cachedTokens)/prefillSpeedup))
}

// decode hands out the tokens at the engine's pace, and reports whether the client stayed.
func (e *engine) decode(ctx context.Context, tokens []token, emit func([]token)) bool {
	start, size := time.Now(), e.chunkTokens(len(tokens))
	for i := range tokens {
		if !waitUntil(ctx, start.Add(time.Duration(i+1)*e.TokenDelay)) {
			return false
		}
		e.generatedTokens.Add(1)
		if i%size == size-1 || i == len(tokens)-1 {
			emit(tokens[i-i%size : i+1])
		}
	}
	drafts, accepted := e.speculate(len(tokens))
	e.drafts.Add(int64(drafts))
	e.acceptedTokens.Add(int64(accepted))
	return true
}

func (e *engine) chunkTokens(total int) int {
	switch e.Mode {
	case multiTokenChunks:
		return 4
	case bufferedStream:
		return total
	}
	return 1
}

// speculate says how a reply of n tokens was drafted. Each draft yields its accepted tokens and one more.
func (e *engine) speculate(n int) (drafts, accepted int) {
	if e.DraftDepth == 0 {
		return 0, 0
	}
	rate := 0.7
	if e.Mode == lowAcceptance {
		rate = 0.2 / float64(e.DraftDepth)
	}
	drafts = int(float64(n) / (1 + rate*float64(e.DraftDepth)))
	return drafts, n - drafts
}

func waitUntil(ctx context.Context, deadline time.Time) bool {
	if wait := time.Until(deadline); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
