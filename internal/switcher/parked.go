package switcher

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	"club/internal/patch"
	"club/internal/switcher/park"
	"club/internal/topology"
)

// A switch renames a container before it parks it. Under such a name, one that is not parked has
// either died or been cut off on its way, and is never taken for the slot's own.
var parkedName = regexp.MustCompile(`-parked-[a-z2-7]{6}$`)

func (c server) hasParkedName() bool { return parkedName.MatchString(c.Name) }

// Parked is a variant that waits in host memory.
type Parked struct {
	Variant   string         `json:"variant"`
	HostBytes topology.Bytes `json:"host_bytes"`
	// Way and Since are not known of one that another user parked.
	Way   park.Way  `json:"way,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

// inHostMemory lists the slot's containers that are parked, be they residents or not.
func (slot slotContents) inHostMemory() []server {
	return slices.DeleteFunc(append(serversOf(slot.residents), slot.parked...), func(c server) bool { return !c.Parked })
}

// describeParked lists what is parked, the last used first.
func (s *Switcher) describeParked(slot slotContents) []Parked {
	all := []Parked{}
	for _, c := range slot.inHostMemory() {
		record, _ := s.State.Parking(c.ID, c.Started)
		all = append(all, Parked{c.title(), record.HostBytes, record.Way, record.Time})
	}
	slices.SortStableFunc(all, func(a, b Parked) int { return b.Since.Compare(a.Since) })
	return all
}

// leftOnCards is what a way leaves on each of a container's cards.
func (c server) leftOnCards(way park.Way) topology.Bytes {
	if sleep := c.engine().Parking.Sleep; way == park.Sleep && sleep != nil {
		return sleep.Left
	}
	return 0
}

// changedFile returns a file that the container reads, and that is not as it was when that started.
func (c server) changedFile() (changed string) {
	for _, mount := range c.Mounts {
		// A patched file is named after its content, and may be written again.
		isPatch := slices.ContainsFunc(c.identity.PatchedFiles, func(f patch.File) bool { return f.Target == mount.Target })
		if mount.Source != "" && mount.ReadOnly && !isPatch && changed == "" {
			changed = changedSince(mount.Source, c.Started)
		}
	}
	return changed
}

// changedSince goes by the time of the last change of any kind, since a copy can keep its date.
func changedSince(root string, since time.Time) (changed string) {
	const mostFiles = 10_000 // far more than a model has
	seen := 0
	target, err := filepath.EvalSymlinks(root)
	if err != nil {
		return root
	}
	_ = filepath.WalkDir(target, func(path string, _ fs.DirEntry, _ error) error { // it fails in no other way
		var file syscall.Stat_t
		if syscall.Stat(path, &file) == nil && time.Unix(file.Ctim.Unix()).After(since) {
			changed = path
		}
		if seen++; changed != "" || seen == mostFiles {
			return fs.SkipAll
		}
		return nil
	})
	return changed
}
