package launch

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"club/internal/docker"
	"club/internal/progress"
	"club/internal/remedy"
	"club/internal/variant"
	"club/internal/weights"
)

// optionalTimeout bounds the wait for a file that a launch can do without.
const optionalTimeout = 20 * time.Second

// Puller is the part of Docker that downloads images.
type Puller interface {
	Image(ctx context.Context, name string) (docker.Image, error)
	Pull(ctx context.Context, name string, onProgress func(done, total int64)) error
}

// FetchImage pulls an image unless it is here already.
func FetchImage(ctx context.Context, client Puller, name string, report progress.Sink) error {
	if image, err := client.Image(ctx, name); err != nil || image.ID != "" {
		return err
	}
	report.Step("Pulling %s", name)
	err := client.Pull(ctx, name, func(done, total int64) { report(progress.Transfer{Done: done, Total: total}) })
	return remedy.Attach(err,
		"check the image's name and this machine's connection; a private image needs: docker login")
}

// FetchWeights downloads those that are not here already.
func (p *Planner) FetchWeights(ctx context.Context, all []Weights, report progress.Sink) error {
	for _, w := range all {
		if w.Present {
			continue
		}
		if _, chosen := p.Settings.Lookup("MODEL_DIR"); chosen && w.Name == "" {
			if err := p.Store.CheckModelDir(); err != nil {
				report.Warn("%v, so the weights are downloaded to %s", err, p.Store.Cache)
			}
		}
		report.Step("Downloading %s", w.Source)
		err := p.fetch(ctx, w, report)
		switch {
		case err == nil:
		case !w.Optional || ctx.Err() != nil:
			return p.orCopy(w, err)
		default:
			report(progress.Failed{})
			report.Warn("going on without %s, so the model's own is used: %v", w.Name, err)
		}
	}
	return nil
}

func (p *Planner) fetch(ctx context.Context, w Weights, report progress.Sink) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	giveUp := time.AfterFunc(optionalTimeout, cancel)
	if !w.Optional {
		giveUp.Stop()
	}
	_, err := p.Store.Fetch(ctx, w.Source, func(now weights.Progress) {
		giveUp.Stop()
		report(progress.Transfer{Done: now.Done, Total: now.Total})
	})
	return err
}

// orCopy adds to the Hub's refusal of a model where a copy of it would be found.
func (p *Planner) orCopy(w Weights, err error) error {
	if w.Name != "" || !errors.Is(err, weights.ErrUnavailable) {
		return err
	}
	return remedy.Attach(err, "%s\nif you have the model already, put its files in %s, or set MODEL_DIR",
		remedy.Of(err), filepath.Join(p.Store.ModelDir, cmp.Or(w.Source.Dir, w.Source.Repo)))
}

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
