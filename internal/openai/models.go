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
	if err := c.fetchJSON(ctx, modelsPath, nil, &list); err != nil {
		return nil, err
	}
	models := make([]Model, len(list.Data))
	for i, entry := range list.Data {
		models[i] = Model{entry.ID, entry.Aliases, cmp.Or(entry.MaxModelLen, entry.Meta.Context)}
	}
	return models, nil
}

// Props is what llama.cpp says about itself.
type Props struct {
	// Context is that of one slot, which may be a fraction of --ctx-size.
	Context int
	Slots   int
	// NoTools is set when the chat template is known to have no place for tools.
	NoTools bool
}

// Props reads llama.cpp's /props. Other engines answer with a StatusError.
func (c *Client) Props(ctx context.Context) (Props, error) {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Slots    int `json:"total_slots"`
		Template struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
	}
	if err := c.fetchJSON(ctx, "/props", nil, &props); err != nil {
		return Props{}, err
	}
	tools := props.Template.Tools
	return Props{props.Settings.Context, props.Slots, tools != nil && !*tools}, nil
}
