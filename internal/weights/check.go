package weights

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"club/internal/remedy"
)

var (
	errMissing  = errors.New("is missing")
	errPointer  = errors.New("is a git-lfs pointer, not the file itself")
	errLinksOut = errors.New("is a link that a container cannot follow")
)

// Check reports each file that would stop an engine from loading the location:
// missing, cut short, a git-lfs pointer, or a link that leads out of Root. It
// reads headers only.
func (l Location) Check() error {
	info, err := os.Stat(l.hostPath())
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s %w", l.hostPath(), errMissing)
		}
		return remedy.Attach(err, "%s", l.repairAdvice(nil))
	}
	mount, err := l.open(info.IsDir())
	if err != nil {
		return remedy.Attach(err, "check that you may read it")
	}
	defer mount.Close()

	bad := faults{}
	if info.IsDir() {
		mount.checkModel(bad)
	} else {
		mount.checkFiles(partsOf(filepath.Base(l.hostPath())), bad)
	}
	if len(bad) == 0 {
		return nil
	}
	return remedy.Attach(fmt.Errorf("in %s: %s", mount.hostFolder(), bad), "%s", l.repairAdvice(bad))
}

func (l Location) repairAdvice(bad faults) string {
	_, _, cached := snapshotOf(l.hostPath())
	switch {
	case cached:
		return "run club pull"
	case bad.has(errLinksOut):
		return "replace the links with the files (cp -rL copies them), or name the folder that they point to"
	case bad.has(errPointer):
		return "run git lfs pull in that folder"
	}
	return "copy the files again; or, for a model from the Hub, move them away and run club pull"
}

// faults holds what is wrong, by file.
type faults map[string]error

func (f faults) has(kind error) bool {
	return errors.Is(errors.Join(slices.Collect(maps.Values(f))...), kind)
}

func (f faults) String() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		lines = append(lines, fmt.Sprintf("%q %v", name, f[name]))
	}
	return strings.Join(lines, "; ")
}

// mount is a location as a container sees it: os.Root, like a bind mount,
// follows neither an absolute link nor one that climbs out.
type mount struct {
	*os.Root
	folder string  // under the root; the names of files are relative to it
	listed listing // what the Hub says is in that folder, if known
}

func (l Location) open(isFolder bool) (mount, error) {
	dir, folder := l.Root, cmp.Or(l.Rel, ".")
	if !isFolder {
		folder = path.Dir(folder)
		if l.Rel == "" {
			dir = filepath.Dir(dir)
		}
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return mount{}, err
	}
	m := mount{root, folder, listing{}}
	if repo, commit, cached := snapshotOf(m.hostFolder()); cached {
		all, _ := repo.savedListing(commit)
		for name, file := range all {
			if name, ok := strings.CutPrefix(repo.path("snapshots", commit, name), m.hostFolder()+"/"); ok {
				m.listed[name] = file
			}
		}
	}
	return m, nil
}

func (m mount) hostFolder() string { return filepath.Join(m.Name(), m.folder) }

const maxIndexSize = 128 << 20

// checkModel checks the files that a model's folder holds and those it should hold.
func (m mount) checkModel(bad faults) {
	present, err := filesIn(os.DirFS(m.hostFolder()))
	if err != nil {
		bad["."] = fmt.Errorf("cannot be read: %w", err)
		return
	}
	names := neededFiles(present)
	names = append(names, m.expected(names, bad)...)
	if !slices.ContainsFunc(names, isWeights) {
		const shards = "*.safetensors"
		bad[shards] = errMissing
		if ggufs := withExtension(present, ggufExtension); len(ggufs) > 0 {
			bad[shards] = fmt.Errorf("%w (for a GGUF, set model-file to one of %s)", errMissing, firstFew(ggufs))
		}
	}
	slices.Sort(names)
	m.checkFiles(slices.Compact(names), bad)
}

// expected returns the files that the Hub's listing, the index or the shards' own names call for.
func (m mount) expected(present []string, bad faults) []string {
	names := []string{configFile}
	listed := neededFiles(m.listed.names())
	// We would have fetched safetensors shards, but an engine is content with another whole set.
	hasOtherSet := slices.ContainsFunc(present, func(name string) bool { return isWeights(name) && !isShard(name) })
	names = append(names, filter(listed, func(name string) bool {
		return isEssential(name, listed) && (!hasOtherSet || !strings.Contains(name, ".safetensors"))
	})...)

	indexes := filter(present, isIndex)
	for _, index := range indexes {
		shards, err := m.shardsIn(index)
		if err != nil {
			bad[index] = err
		}
		names = append(names, shards...)
	}
	// An index outranks names: repositories do drop or add shards without renumbering.
	if first := slices.IndexFunc(present, isWeights); len(indexes) == 0 && len(listed) == 0 && first >= 0 {
		names = append(names, partsOf(present[first])...)
	}
	return names
}

func (m mount) shardsIn(index string) ([]string, error) {
	if err := m.checkFile(index); err != nil {
		return nil, err
	}
	file, err := m.Open(path.Join(m.folder, index))
	if err != nil {
		return nil, err
	}
	defer file.Close()

	var content struct {
		WeightMap map[string]string `json:"weight_map"`
	}
	if json.NewDecoder(io.LimitReader(file, maxIndexSize)).Decode(&content) != nil || len(content.WeightMap) == 0 {
		return nil, errors.New("is not a whole index of shards")
	}
	return slices.Compact(slices.Sorted(maps.Values(content.WeightMap))), nil
}
