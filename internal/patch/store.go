package patch

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"club/internal/engine"
	"club/internal/host"
)

// Store keeps patched files by their content. Nothing is ever removed from it,
// since a container or a rendered file may still mount any of them.
type Store struct{ Dir string }

// Prepared is what some patches make of one image.
type Prepared struct {
	Format  int            `json:"format"`
	ImageID string         `json:"image_id"`
	Version engine.Version `json:"version,omitzero"`
	Files   []File         `json:"files"`
}

// File is one patched module.
type File struct {
	Name string `json:"name"`
	// Target is the path in the image that it takes the place of.
	Target string `json:"target"`
	SHA256 string `json:"sha256"`
}

// Path is where a patched file lies on this machine.
func (s Store) Path(file File) string {
	return filepath.Join(s.Dir, file.SHA256[:min(len(file.SHA256), 32)], path.Base(file.Name))
}

func (s Store) recordPath(image string, patches []Patch) string {
	return filepath.Join(s.Dir, checksum([]byte(image + "\n" + Digest(patches)))[:32]+".json")
}

// Find returns what was last saved for an image's name, if it is still whole.
func (s Store) Find(image string, patches []Patch) (Prepared, bool) {
	var prepared Prepared
	data, err := os.ReadFile(s.recordPath(image, patches))
	if err != nil || json.Unmarshal(data, &prepared) != nil || prepared.Format != Format || len(prepared.Files) == 0 {
		return Prepared{}, false
	}
	for _, file := range prepared.Files {
		if content, err := os.ReadFile(s.Path(file)); err != nil || checksum(content) != file.SHA256 {
			return Prepared{}, false
		}
	}
	return prepared, true
}

// Unsaved is patched files that exist only in memory.
type Unsaved struct {
	Prepared
	patches  []Patch
	contents map[string][]byte
}

// Prepare takes the files from an image, in which run runs, and patches them.
// If they do not apply, the result still has the image's Version.
func Prepare(ctx context.Context, run Runner, imageID string, patches []Patch) (Unsaved, error) {
	found, err := askPython(ctx, run, filesOf(patches))
	if err != nil {
		return Unsaved{}, err
	}
	prepared := Prepared{Format: Format, ImageID: imageID, Version: found.release()}
	contents, err := Apply(patches, prepared.Version, found.read)
	if err != nil {
		return Unsaved{Prepared: prepared}, err
	}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		file := File{Name: name, Target: found.Modules[name].Path, SHA256: checksum(contents[name])}
		prepared.Files = append(prepared.Files, file)
	}
	return Unsaved{prepared, patches, contents}, nil
}

// Save stores what was made of an image, for Find.
func (s Store) Save(image string, made Unsaved) error {
	for _, file := range made.Files {
		if err := write(s.Path(file), made.contents[file.Name]); err != nil {
			return err
		}
	}
	return writeJSON(s.recordPath(image, made.patches), made.Prepared)
}

func writeJSON(file string, record any) error {
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		return err
	}
	return write(file, data)
}

// write replaces a file and never changes one, which a hard link may share.
func write(file string, data []byte) error {
	if err := host.SaveFile(file, data, 0o644); err != nil {
		return err
	}
	return os.Chmod(file, 0o644) // the engine may run as another user, whatever the umask
}
