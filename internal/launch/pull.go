package launch

import (
	"context"
	"path/filepath"

	"club/internal/progress"
	"club/internal/variant"
)

// Pulled says what is on this machine for a variant.
type Pulled struct {
	Variant string   `json:"variant"`
	Image   string   `json:"image,omitempty"`
	Weights []string `json:"weights,omitempty"`
}

// PullWeights fetches a variant's model and further files, checks those that
// were here already, and returns their paths.
func (p *Planner) PullWeights(ctx context.Context, v variant.Variant, report progress.Sink) ([]string, error) {
	all, err := WeightsOf(v, p.Store)
	if err == nil {
		err = p.FetchWeights(ctx, all, report)
	}
	if err == nil {
		all, err = WeightsOf(v, p.Store)
	}
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, w := range all {
		if w.leftOut() {
			continue
		}
		if err := w.Check(); err != nil {
			return nil, err
		}
		paths = append(paths, filepath.Join(w.Root, w.Rel))
	}
	return paths, nil
}
