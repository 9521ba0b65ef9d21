package patch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/remedy"
)

// recordName is beside the packages, so that an upgrade of vLLM leaves it be.
const recordName = "club-patches.json"

// Venv is a site-packages folder that holds vLLM.
type Venv struct {
	Dir     string
	Version engine.Version
	record  venvRecord
}

// venvRecord is written before the files are, so that no original is ever lost.
type venvRecord struct {
	Format  int                    `json:"format"`
	Patches []string               `json:"patches"`
	Files   map[string]changedFile `json:"files"`
}

type changedFile struct {
	Original []byte `json:"original"`
	// Patched holds the checksum of each content that club has given the file.
	Patched []string `json:"patched"`
}

// OpenVenv takes a site-packages folder, or the venv that it is in.
func OpenVenv(dir string) (*Venv, error) {
	if found, _ := fs.Glob(os.DirFS(dir), "lib/python3*/site-packages/vllm"); len(found) > 0 {
		dir = filepath.Join(dir, filepath.Dir(found[0]))
	}
	if info, err := os.Stat(filepath.Join(dir, "vllm")); err != nil || !info.IsDir() {
		return nil, remedy.Attach(fmt.Errorf("there is no vllm package in %s", dir),
			"find its folder with: pip show vllm")
	}
	v := &Venv{Dir: dir}
	if found, _ := fs.Glob(os.DirFS(dir), "vllm-*.dist-info"); len(found) > 0 {
		_ = v.Version.UnmarshalText([]byte(strings.TrimPrefix(found[0], "vllm-"))) // a build from source may have none
	}
	data, err := os.ReadFile(v.path(recordName))
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case json.Unmarshal(data, &v.record) != nil || !v.record.valid():
		return nil, remedy.Attach(fmt.Errorf("%s is damaged, or from a newer club", v.path(recordName)),
			"delete it and reinstall vLLM")
	}
	return v, nil
}

func (r venvRecord) valid() bool {
	for file := range r.Files {
		if !modulePath.MatchString(file) {
			return false
		}
	}
	return r.Format == Format
}

func (v *Venv) path(file string) string { return filepath.Join(v.Dir, file) }

// original is a file without club's changes. One that an upgrade has replaced
// is its own original.
func (v *Venv) original(file string) ([]byte, error) {
	now, err := os.ReadFile(v.path(file))
	if changed := v.record.Files[file]; err == nil && slices.Contains(changed.Patched, checksum(now)) {
		return changed.Original, nil
	}
	return now, err
}

// set makes these the patches in effect, all or none, and reports whether that
// changed a file.
func (v *Venv) set(patches []Patch) (changed bool, err error) {
	wanted, err := Apply(patches, v.Version, v.original)
	if err != nil {
		return false, err
	}
	record := venvRecord{Format: Format, Files: map[string]changedFile{}}
	for _, p := range patches {
		record.Patches = append(record.Patches, p.Name)
	}
	for _, file := range slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(v.record.Files)) {
		original, err := v.original(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue // an upgrade has removed it
		}
		if err != nil {
			return false, err
		}
		entry := changedFile{Original: original}
		if earlier := v.record.Files[file]; slices.Equal(earlier.Original, original) {
			entry.Patched = earlier.Patched
		}
		if _, patched := wanted[file]; !patched {
			wanted[file] = original
		}
		sum := checksum(wanted[file])
		if !slices.Contains(entry.Patched, sum) && !slices.Equal(wanted[file], original) {
			entry.Patched = append(slices.Clip(entry.Patched), sum)
		}
		record.Files[file] = entry
	}
	return v.commit(record, wanted)
}

func (v *Venv) commit(record venvRecord, wanted map[string][]byte) (changed bool, err error) {
	// Until the files are in place, the record still names the earlier patches.
	journal := record
	journal.Patches = v.record.Patches
	if err := writeJSON(v.path(recordName), journal); err != nil {
		return false, remedy.Attach(err, "run it as the user who owns the venv")
	}
	v.record = journal
	changed, err = v.replaceAll(wanted)
	if err != nil {
		return false, err
	}
	v.record = record
	if len(record.Patches) == 0 {
		return changed, os.Remove(v.path(recordName))
	}
	return changed, writeJSON(v.path(recordName), record)
}

// replaceAll puts back what it has written if one file cannot be.
func (v *Venv) replaceAll(wanted map[string][]byte) (changed bool, err error) {
	replaced := map[string][]byte{}
	for _, file := range slices.Sorted(maps.Keys(wanted)) {
		before, err := os.ReadFile(v.path(file))
		if err == nil && slices.Equal(before, wanted[file]) {
			continue
		}
		if err == nil {
			err = v.replace(file, wanted[file])
		}
		if err != nil {
			for file, content := range replaced {
				err = errors.Join(err, v.replace(file, content))
			}
			return false, err
		}
		replaced[file] = before
	}
	return len(replaced) > 0, nil
}

func (v *Venv) replace(file string, content []byte) error {
	dir, name := filepath.Split(v.path(file))
	compiled, _ := fs.Glob(os.DirFS(dir), "__pycache__/"+strings.TrimSuffix(name, ".py")+".*.pyc")
	for _, stale := range compiled {
		if err := os.Remove(filepath.Join(dir, stale)); err != nil {
			return err
		}
	}
	return write(v.path(file), content)
}

// Change is how a venv stands after Apply or Revert.
type Change struct {
	Dir     string   `json:"site_packages"`
	Applied []string `json:"applied"`
	// Dropped had been applied, and were found undone.
	Dropped []string `json:"dropped,omitempty"`
	Changed bool     `json:"changed"`
}

// Apply adds the named patches to those that were applied before, and makes
// sure of them all.
func (v *Venv) Apply(catalog *Catalog, names []string, anyVersion bool) (Change, error) {
	all, err := catalog.Select(slices.Concat(v.record.Patches, names))
	if err != nil {
		return Change{}, err
	}
	if len(all) == 0 {
		return Change{}, remedy.Attach(errors.New("no patch is named, and none was applied before"), seeAll)
	}
	for _, p := range all {
		if err := p.Suits(v.Version); err != nil && !anyVersion {
			return Change{}, remedy.Attach(err, "%s\nto go on regardless, add: --allow patch-version", remedy.Of(err))
		}
	}
	return v.change(catalog, all)
}

// Revert takes out the named patches, or with no names all.
func (v *Venv) Revert(catalog *Catalog, names []string) (Change, error) {
	kept, err := catalog.Select(slices.DeleteFunc(slices.Clone(v.record.Patches), func(name string) bool {
		return len(names) == 0 || slices.Contains(names, name)
	}))
	if err != nil {
		return Change{}, err
	}
	return v.change(catalog, kept)
}

func (v *Venv) change(catalog *Catalog, patches []Patch) (change Change, err error) {
	for _, name := range v.record.Patches {
		if p, err := catalog.Get(name); err == nil && !v.inEffect(p) {
			change.Dropped = append(change.Dropped, name)
		}
	}
	change.Changed, err = v.set(patches)
	change.Dir, change.Applied = v.Dir, append([]string{}, v.record.Patches...)
	return change, err
}
