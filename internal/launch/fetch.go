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
			return p.OrCopy(w, err)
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

// OrCopy adds to the Hub's refusal of a model where a copy of it would be found.
func (p *Planner) OrCopy(w Weights, err error) error {
	if w.Name != "" || !errors.Is(err, weights.ErrUnavailable) {
		return err
	}
	return remedy.Attach(err, "%s\nif you have the model already, put its files in %s, or set MODEL_DIR",
		remedy.Of(err), filepath.Join(p.Store.ModelDir, cmp.Or(w.Source.Dir, w.Source.Repo)))
}
