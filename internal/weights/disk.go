package weights

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/docker/go-units"
	"golang.org/x/sys/unix"

	"club/internal/host"
	"club/internal/remedy"
)

const (
	// diskReserve is left free, since the cache usually shares a disk with the system.
	diskReserve = 256 << 20
	moveCache   = "set HF_HOME to a folder on another disk"
)

// Disk is the room that a download takes, and the room there is.
type Disk struct {
	Path   string // the cache
	Needed int64  // bytes still to download
	Free   int64  // -1 if the file system does not say
}

// Disk asks the Hub how much Fetch would download, and writes nothing. For a
// source that is Present it needs no network and Needed is 0.
func (s Store) Disk(ctx context.Context, source Source) (Disk, error) {
	location, err := s.Locate(source)
	if err != nil {
		return Disk{}, err
	}
	if location.Present {
		return Disk{Path: s.Cache, Free: freeBytes(s.Cache)}, nil
	}
	plan, err := s.plan(ctx, source, defaultTimeouts)
	if err != nil {
		return Disk{}, err
	}
	defer plan.hub.close()
	return plan.disk(), nil
}

// Check refuses a download that does not fit.
func (d Disk) Check() error {
	if d.Needed == 0 || d.Free < 0 || d.Needed+diskReserve <= d.Free {
		return nil
	}
	size := func(bytes int64) string { return units.HumanSizeWithPrecision(float64(bytes), 3) }
	return remedy.Attach(
		fmt.Errorf("the download needs %s and %s to spare, but %s has %s free",
			size(d.Needed), size(diskReserve), d.Path, size(d.Free)),
		"free %s there, or %s", size(d.Needed+diskReserve-d.Free), moveCache)
}

func (p *plan) disk() Disk {
	disk := Disk{Path: p.repo.cache(), Free: freeBytes(p.repo.path("blobs"))}
	for _, download := range p.downloads() {
		disk.Needed += download.Size - download.bytesOnDisk()
	}
	return disk
}

func freeBytes(dir string) int64 {
	if free, known := host.FreeDisk(dir); known {
		return free
	}
	return -1
}

// prepare makes every folder that a download writes to, so that a refusal comes
// now and not after the last gigabyte.
func (r cachedRepo) prepare(commit string) error {
	for _, dir := range []string{r.path("blobs"), r.path("refs"), r.path("snapshots", commit), r.locks()} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		if err := unix.Faccessat(unix.AT_FDCWD, dir, unix.W_OK, unix.AT_EACCESS); err != nil {
			return &fs.PathError{Op: "write to", Path: dir, Err: err}
		}
	}
	return nil
}

// explain attaches the next step to an error from the cache's disk.
func (r cachedRepo) explain(err error) error {
	switch {
	case errors.Is(err, ErrUnavailable):
		return err
	case errors.Is(err, fs.ErrPermission):
		return remedy.Attach(err,
			`a container may have left the cache owned by root: run sudo chown -R "$USER" %q, or %s`,
			r.cache(), moveCache)
	case errors.Is(err, unix.ENOSPC), errors.Is(err, unix.EDQUOT):
		return remedy.Attach(err, "free some space and run club pull to resume, or %s", moveCache)
	case errors.As(err, new(*fs.PathError)):
		return remedy.Attach(err, "check that %s is a folder on a mounted, writable disk, or %s", r.cache(), moveCache)
	}
	return err
}
