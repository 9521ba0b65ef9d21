package patch

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"club/internal/engine"
	"club/internal/remedy"
)

// readFunc returns a module's source, by its path under site-packages.
type readFunc = func(file string) ([]byte, error)

// Apply returns the patched content of each file that the patches touch in a
// release. It fails unless every anchor occurs exactly once.
func Apply(patches []Patch, version engine.Version, read readFunc) (map[string][]byte, error) {
	files := map[string][]byte{}
	var problems []error
	for _, p := range patches {
		if err := p.apply(files, version, read); err != nil {
			problems = append(problems, remedy.Attach(fmt.Errorf("the patch %s does not apply: %w", p.Name, err),
				"it was written for vLLM %s; see whether this version still needs it with: club patch list",
				p.Versions))
		}
	}
	if problems != nil {
		return nil, errors.Join(problems...)
	}
	return files, nil
}

func (p Patch) apply(files map[string][]byte, version engine.Version, read readFunc) error {
	edits := p.editsFor(version)
	if len(edits) == 0 {
		return fmt.Errorf("none of its edits is for vLLM %s", version)
	}
	for _, e := range edits {
		if _, seen := files[e.File]; !seen {
			source, err := read(e.File)
			if err != nil {
				return err
			}
			files[e.File] = source
		}
		source := files[e.File]
		anchor, _, _ := strings.Cut(strings.TrimSpace(e.Find), "\n")
		before, after, found := bytes.Cut(source, []byte(e.Find))
		switch {
		case !found:
			return fmt.Errorf("%s does not have the anchor %.80q", e.File, anchor)
		case bytes.LastIndex(source, []byte(e.Find)) != len(before):
			return fmt.Errorf("%s has the anchor %.80q more than once", e.File, anchor)
		}
		files[e.File] = slices.Concat(before, []byte(e.Replacement()), after)
	}
	return nil
}

func (p Patch) editsFor(version engine.Version) []Edit {
	return slices.DeleteFunc(slices.Clone(p.Edits), func(e Edit) bool { return !e.Versions.Holds(version) })
}

// Digest is equal for lists of patches that make the same edits.
func Digest(patches []Patch) string {
	var edits []Edit
	for _, p := range patches {
		edits = append(edits, p.Edits...)
	}
	data, _ := json.Marshal(edits) // plain text and numbers
	return checksum(data)
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func filesOf(patches []Patch) []string {
	var files []string
	for _, p := range patches {
		for _, e := range p.Edits {
			files = append(files, e.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
