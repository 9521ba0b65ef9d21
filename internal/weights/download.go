package weights

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"club/internal/remedy"
)

const (
	incompleteSuffix = ".incomplete"
	lockPoll         = 200 * time.Millisecond
)

// download brings one blob into the cache.
type download struct {
	listedFile
	name, commit string
	hub          hub
	repo         cachedRepo
}

func (d download) path() string { return d.repo.path("blobs", d.blob()) }

func (d download) run(ctx context.Context, report func(bytes int64)) error {
	lock, err := d.lock(ctx, report)
	if err != nil {
		return err
	}
	defer lock.Close()

	if d.isCached(ctx) {
		return nil
	}
	if left, _ := d.leftover(); left != "" {
		if err := os.Rename(left, d.path()+incompleteSuffix); err != nil {
			return err
		}
	}
	partial, err := openPartial(ctx, d.path()+incompleteSuffix, d.listedFile, report)
	if err != nil {
		return err
	}
	defer partial.file.Close()

	if err := d.receiveIntact(ctx, partial); err != nil {
		return err
	}
	return partial.moveTo(d.path())
}

// lock takes the lock that huggingface_hub takes. While another process has it, that one's progress is ours.
func (d download) lock(ctx context.Context, report func(int64)) (io.Closer, error) {
	lock := flock.New(filepath.Join(d.repo.locks(), d.blob()+".lock"), flock.SetPermissions(0o664))
	for ctx.Err() == nil {
		if locked, err := lock.TryLock(); locked || err != nil {
			return lock, err
		}
		report(d.bytesOnDisk())
		pause(ctx, lockPoll)
	}
	return nil, ctx.Err()
}

// isCached reads the whole blob: we are here because something in this snapshot is wrong.
func (d download) isCached(ctx context.Context) bool {
	file, err := os.Open(d.path())
	if err != nil {
		return false
	}
	defer file.Close()
	sum := newChecksum(d.listedFile)
	_, err = sum.read(ctx, file)
	return err == nil && sum.matches()
}

// leftover returns the longest unfinished copy. Ours is HASH.incomplete; that
// of huggingface_hub may be HASH.RANDOM.incomplete.
func (d download) leftover() (path string, size int64) {
	entries, _ := os.ReadDir(d.repo.path("blobs"))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), d.blob()+".") || !strings.HasSuffix(entry.Name(), incompleteSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Size() > size && info.Size() <= d.Size {
			path, size = d.repo.path("blobs", entry.Name()), info.Size()
		}
	}
	return path, size
}

func (d download) bytesOnDisk() int64 {
	if info, err := os.Stat(d.path()); err == nil && info.Size() == d.Size {
		return d.Size
	}
	_, size := d.leftover()
	return size
}

// receiveIntact starts over once on a wrong checksum, as what was resumed may have been damaged.
func (d download) receiveIntact(ctx context.Context, partial *partial) error {
	for range 2 {
		if err := d.receive(ctx, partial); err != nil || partial.sum.matches() {
			return err
		}
		if err := partial.restart(); err != nil {
			return err
		}
	}
	return unavailable{remedy.Attach(errors.New("what arrived does not match the Hub's checksum, twice"),
		"run club pull again; if it keeps happening, suspect a proxy, "+
			"the mirror in HF_ENDPOINT or this machine's memory")}
}

// receive retries for as long as attempts get further than any before them.
func (d download) receive(ctx context.Context, partial *partial) error {
	attempt, furthest := 0, partial.size
	for partial.size < d.Size {
		err := d.receiveRest(ctx, partial)
		if err == nil {
			break
		}
		if partial.size > furthest {
			attempt, furthest = 0, partial.size
		}
		attempt++
		if err := d.hub.backOff(ctx, err, attempt, downloadAttempts); err != nil {
			return err
		}
	}
	return nil
}

func (d download) receiveRest(ctx context.Context, partial *partial) error {
	body, resumed, err := d.hub.open(ctx, d.commit, d.name, partial.size)
	if err != nil {
		return err
	}
	defer body.Close()
	if !resumed {
		if err := partial.restart(); err != nil {
			return err
		}
	}
	_, err = io.CopyN(partial, body, d.Size-partial.size)
	if errors.Is(err, io.EOF) {
		return d.hub.unreachable(io.ErrUnexpectedEOF)
	}
	return err
}
