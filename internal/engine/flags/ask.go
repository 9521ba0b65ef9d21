package flags

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"club/internal/variant"
)

//go:embed vllm_flags.py
var vllmScript string

// Runner runs a command where an engine is installed, and returns its output.
type Runner func(ctx context.Context, command ...string) ([]byte, error)

// Ask makes the catalog of an installed engine.
func Ask(ctx context.Context, engine string, run Runner) (*Catalog, error) {
	ask := askVLLM
	if engine == variant.LlamaCpp {
		ask = askLlamaCpp
	}
	catalog, err := ask(ctx, run)
	if err != nil {
		return nil, err
	}
	catalog.Format = format
	return catalog, catalog.validate()
}

func askVLLM(ctx context.Context, run Runner) (*Catalog, error) {
	answer, err := run(ctx, "python3", "-c", vllmScript)
	if err != nil {
		return nil, err
	}
	var catalog Catalog
	if err := json.Unmarshal(answer, &catalog); err != nil {
		return nil, fmt.Errorf("its answer is not a list of flags: %w", err)
	}
	return &catalog, nil
}

func askLlamaCpp(ctx context.Context, run Runner) (*Catalog, error) {
	// The official images keep it off the PATH.
	help, err := run(ctx, "/app/llama-server", "--help")
	if err != nil && ctx.Err() == nil {
		if onPath, err := run(ctx, "llama-server", "--help"); err == nil {
			return parseHelp(string(onPath)), nil
		}
	}
	return parseHelp(string(help)), err
}

// validate keeps an answer that was misread from refusing every flag.
func (c *Catalog) validate() error {
	nameless := slices.ContainsFunc(c.Flags, func(f Flag) bool { return len(f.Names) == 0 })
	if nameless || c.Lookup("model") == nil || c.Lookup("port") == nil {
		return errors.New("its answer is not a list of flags")
	}
	return nil
}
