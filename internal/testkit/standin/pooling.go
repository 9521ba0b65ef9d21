package standin

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

const (
	vectorSize = 1024
	// smallBatchTokens is llama.cpp's default ubatch-size.
	smallBatchTokens = 512
)

type poolingRequest struct {
	Input     texts  `json:"input"`
	Query     string `json:"query"`
	Documents texts  `json:"documents"`

	tokens int
}

// texts are a list, or one string.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]string)(t))
}

func (e *engine) serveEmbeddings(w http.ResponseWriter, r *http.Request) {
	req := e.admitTexts(w, r)
	if req == nil {
		return
	}
	var data []object
	for i, text := range req.Input {
		data = append(data, object{"index": i, "embedding": e.vector(text, len(req.Input) > 1)})
	}
	writeJSON(w, http.StatusOK, object{"data": data, "usage": object{"prompt_tokens": req.tokens}})
}

func (e *engine) vector(text string, inBatch bool) any {
	switch {
	case e.Mode == nanVectors:
		return make([]*float64, vectorSize) // llama.cpp writes NaN as null
	case e.Mode == zeroVectors:
		return countWords("")
	case e.Mode == constantVectors:
		return countWords("constant")
	case e.Mode == changingSize && inBatch:
		return append(countWords(text), 0)
	case e.Mode == paddingLeaks && inBatch:
		return countWords(text + " pad pad")
	}
	return countWords(text)
}

func (e *engine) serveRerank(w http.ResponseWriter, r *http.Request) {
	req := e.admitTexts(w, r)
	if req == nil {
		return
	}
	var results []object
	for i := range req.Documents {
		results = append(results, object{"index": i, "relevance_score": e.score(req, i)})
	}
	slices.Reverse(results) // real engines do not keep the order either
	writeJSON(w, http.StatusOK, object{"results": results, "usage": object{"prompt_tokens": req.tokens}})
}

func (e *engine) score(req *poolingRequest, document int) any {
	query, shared := countWords(req.Query), 0.0
	for i, count := range countWords(req.Documents[document]) {
		shared += count * query[i]
	}
	switch e.Mode {
	case nanScores:
		return nil
	case constantScores:
		return 0.5
	case reversedRanking:
		return -shared
	case firstWins:
		return -document
	}
	return shared
}

// admitTexts reads a request, or refuses it and returns nil.
func (e *engine) admitTexts(w http.ResponseWriter, r *http.Request) *poolingRequest {
	var req poolingRequest
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&req); err != nil {
		writeJSON(w, http.StatusBadRequest, errorBody(http.StatusBadRequest, err.Error()))
		return nil
	}
	if e.Mode == frozen {
		<-r.Context().Done()
		return nil
	}
	limit := e.Context
	if e.Mode == smallBatch {
		limit = smallBatchTokens
	}
	for _, text := range slices.Concat(req.Input, req.Documents) {
		tokens := len(strings.Fields(req.Query + " " + text))
		if tokens > limit {
			message := fmt.Sprintf("input (%d tokens) is too large to process", tokens)
			writeJSON(w, http.StatusBadRequest, errorBody(http.StatusBadRequest, message))
			return nil
		}
		req.tokens += tokens
	}
	return &req
}

// countWords plays the model: texts are as close as the words that they share.
func countWords(text string) []float64 {
	counts := make([]float64, vectorSize)
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		counts[crc32.ChecksumIEEE([]byte(word))%vectorSize]++
	}
	return counts
}
