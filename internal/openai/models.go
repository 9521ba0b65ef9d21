package openai

import (
	"cmp"
	"context"
)

const modelsPath = "/v1/models"

// Model is one entry of /v1/models.
type Model struct {
	ID string
	// Aliases are further names: llama.cpp lists them here, vLLM as models of their own.
	Aliases []string
	// Context is the most tokens one request may hold, or 0 if the list does not say.
	Context int
}

// Models lists what the server serves.
func (c *Client) Models(ctx context.Context) ([]Model, error) {
	var list struct {
		Data []struct {
			ID          string   `json:"id"`
			Aliases     []string `json:"aliases"`
			MaxModelLen int      `json:"max_model_len"`
			Meta        struct {
				Context int `json:"n_ctx"`
			} `json:"meta"`
		} `json:"data"`
	}
	if err := c.GetJSON(ctx, modelsPath, &list); err != nil {
		return nil, err
	}
	models := make([]Model, len(list.Data))
	for i, entry := range list.Data {
		models[i] = Model{entry.ID, entry.Aliases, cmp.Or(entry.MaxModelLen, entry.Meta.Context)}
	}
	return models, nil
}
