package weights

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"club/internal/remedy"
)

const parallelDownloads = 6

// Fetch makes a source Present, downloading or repairing it in the cache, and
// returns a location that passes Check. It uses no network for what is Present
// already, and never changes the user's own folders: damage there is an error.
// onProgress may be nil, and is never called concurrently.
func (s Store) Fetch(ctx context.Context, source Source, onProgress func(Progress)) (Location, error) {
	return s.fetch(ctx, source, onProgress, defaultTimeouts)
}

func (s Store) fetch(ctx context.Context, source Source, onProgress func(Progress), limits timeouts) (Location, error) {
	location, err := s.Locate(source)
	if err != nil {
		return Location{}, err
	}
	if location.Present {
		return location, location.Check()
	}
	plan, err := s.plan(ctx, source, limits)
	if err != nil {
		return Location{}, err
	}
	defer plan.hub.close()

	if err := plan.disk().Check(); err != nil {
		return Location{}, err
	}
	if err := plan.run(ctx, onProgress); err != nil {
		return Location{}, plan.repo.explain(fmt.Errorf("download %s: %w", source, err))
	}
	return plan.result()
}

func (p *plan) run(ctx context.Context, onProgress func(Progress)) error {
	if err := p.repo.prepare(p.commit); err != nil {
		return err
	}
	// Saved first, the listing shows a snapshot to be incomplete whenever we are cut off.
	if err := p.repo.saveListing(p.commit, p.all); err != nil {
		return err
	}
	downloads := p.downloads()
	tracker := newTracker(downloads, onProgress)

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelDownloads)
	for _, download := range downloads {
		group.Go(func() error {
			if err := download.run(ctx, func(bytes int64) { tracker.update(download.name, bytes, false) }); err != nil {
				return fmt.Errorf("%s: %w", download.name, err)
			}
			tracker.update(download.name, download.Size, true)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return p.repo.publish(p.source.revision(), p.commit, p.wanted)
}

// result explains a download that matches the Hub's checksums and is still of no use.
func (p *plan) result() (Location, error) {
	location := p.repo.locate(p.source)
	if location.Present {
		return location, nil
	}
	if err := location.Check(); err != nil {
		return Location{}, remedy.Attach(fmt.Errorf("%s cannot be loaded as published: %w", p.source, err),
			"name another revision, as %s@REVISION", p.source.Repo)
	}
	if err := checkPin(location.hostPath(), p.source.SHA256); err != nil {
		return Location{}, remedy.Attach(err, wrongPin)
	}
	return Location{}, remedy.Attach(fmt.Errorf("another program changed %s during the download", p.repo),
		"run club pull")
}

const progressInterval = 100 * time.Millisecond

// Progress is how far a Fetch has come. Done starts at what was on disk already,
// and falls if some of that proves damaged.
type Progress struct {
	Done, Total      int64 // bytes
	Files, FilesDone int
}

// tracker sums parallel downloads into one series of reports.
type tracker struct {
	mu       sync.Mutex
	report   func(Progress)
	reported time.Time
	progress Progress
	bytes    map[string]int64
}

func newTracker(downloads []download, report func(Progress)) *tracker {
	t := &tracker{report: report, bytes: map[string]int64{}, progress: Progress{Files: len(downloads)}}
	for _, download := range downloads {
		t.progress.Total += download.Size
		t.record(download.name, download.bytesOnDisk())
	}
	t.send()
	return t
}

func (t *tracker) update(name string, bytes int64, finished bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record(name, bytes)
	if finished {
		t.progress.FilesDone++
	}
	if finished || time.Since(t.reported) >= progressInterval {
		t.send()
	}
}

func (t *tracker) record(name string, bytes int64) {
	t.progress.Done += bytes - t.bytes[name]
	t.bytes[name] = bytes
}

func (t *tracker) send() {
	t.reported = time.Now()
	if t.report != nil {
		t.report(t.progress)
	}
}
