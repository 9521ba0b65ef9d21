package openai

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
)

const embedPath, rerankPath = "/v1/embeddings", "/v1/rerank"

// Pooled is the answer of an embedder or a reranker.
type Pooled struct {
	// Rows are in the order of the texts. Each is a vector, or a single score.
	Rows  [][]float64
	Usage Usage
}

// Embed asks for a vector for each text.
func (c *Client) Embed(ctx context.Context, model string, texts []string) (Pooled, error) {
	return c.pool(ctx, embedPath, map[string]any{"model": model, "input": texts}, len(texts))
}

// Rerank asks how well each text answers the query.
func (c *Client) Rerank(ctx context.Context, model, query string, texts []string) (Pooled, error) {
	return c.pool(ctx, rerankPath, map[string]any{"model": model, "query": query, "documents": texts}, len(texts))
}

func (c *Client) pool(ctx context.Context, path string, request any, texts int) (Pooled, error) {
	var body struct {
		Data    []wireRow `json:"data"`
		Results []wireRow `json:"results"`
		Usage   Usage     `json:"usage"`
	}
	if err := c.fetchJSON(ctx, path, request, &body); err != nil {
		return Pooled{}, err
	}
	given := slices.Concat(body.Data, body.Results)
	if len(given) != texts {
		return Pooled{}, fmt.Errorf("%s gave %d results for %d texts", path, len(given), texts)
	}
	rows := make([][]float64, texts)
	for _, row := range given {
		if row.Index < 0 || row.Index >= texts || rows[row.Index] != nil {
			return Pooled{}, fmt.Errorf("%s gave a result with the wrong index %d", path, row.Index)
		}
		rows[row.Index] = row.values()
	}
	return Pooled{rows, body.Usage}, nil
}

type wireRow struct {
	Index     int      `json:"index"`
	Embedding []number `json:"embedding"`
	Score     number   `json:"relevance_score"`
}

func (r wireRow) values() []float64 {
	if r.Embedding == nil {
		return []float64{float64(r.Score)}
	}
	values := make([]float64, len(r.Embedding))
	for i, value := range r.Embedding {
		values[i] = float64(value)
	}
	return values
}

// number reads null as NaN: JSON has no other way to write one that is not finite.
type number float64

func (n *number) UnmarshalJSON(data []byte) error {
	*n = number(math.NaN())
	return json.Unmarshal(data, (*float64)(n))
}
