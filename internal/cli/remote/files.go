package remote

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"club/internal/host"
	"club/internal/remedy"
	"club/internal/variant"
)

// AddFile appends a local text file as an argument.
func (r *Request) AddFile(file string) error {
	data, err := host.ReadText(file)
	if err != nil {
		return err
	}
	place := placeFor(file)
	r.Args, r.Files = append(r.Args, Argument{Text: place, Sent: true}), append(r.Files, File{place, data})
	return nil
}

// AddVariant appends a local variant file as an argument, and sends with it
// the parents that it names by path or that lie in ownDir.
func (r *Request) AddVariant(file, ownDir string) error {
	place := placeFor(file)
	r.Args = append(r.Args, Argument{Text: place, Sent: true})
	for range variant.MaxParents + 1 {
		data, err := host.ReadText(file)
		if err != nil {
			return err
		}
		var document struct {
			Extends yaml.Node
			Rest    map[string]any `yaml:",inline"`
		}
		_ = yaml.Unmarshal(data, &document) // the far club says better what is wrong with it
		if relative := relativePath(document.Rest); relative != "" {
			return remedy.Attach(fmt.Errorf("%s: the path %q would mean nothing on %s", file, relative, r.Host),
				"write it as a path there, beginning with / or ~/")
		}
		parent := localParent(document.Extends.Value, file, ownDir)
		if parent == "" {
			r.Files = append(r.Files, File{place, data})
			return nil
		}
		const link = "./parent/parent.yaml"
		data, err = relinked(data, document.Extends, link)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file, document.Extends.Line, err)
		}
		r.Files = append(r.Files, File{place, data})
		file, place = parent, path.Join(path.Dir(place), link)
	}
	return remedy.Attach(fmt.Errorf("%s: its parents form a loop, or are more than %d", file, variant.MaxParents),
		"check the extends lines")
}

// placeFor is the same each time for one file of one machine, so that the far
// history stays true. The file keeps its name, which is the variant's.
func placeFor(file string) string {
	machine, _ := os.Hostname()
	file, _ = filepath.Abs(file)
	sum := sha256.Sum256([]byte(machine + "\x00" + file))
	return fmt.Sprintf("%x/%s", sum[:6], filepath.Base(file))
}

// localParent returns the file that ref means here, or "" if it is left to the far machine.
func localParent(ref, child, ownDir string) string {
	child, _ = filepath.Abs(child)
	if variant.IsPath(ref) {
		file := host.AbsPath(ref, filepath.Dir(child))
		if IsLocal(file) || !filepath.IsAbs(ref) && ref[0] != '~' {
			return file
		}
		return ""
	}
	for _, ending := range []string{".yaml", ".yml"} {
		// A user's dual.yaml that extends dual means the built-in.
		file := filepath.Join(ownDir, strings.TrimPrefix(ref, "vllm/")+ending)
		if ref != "" && file != child && IsLocal(file) {
			return file
		}
	}
	return ""
}

// IsLocal reports whether this machine has a file at path.
func IsLocal(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// relinked changes only the parent's name, so that messages keep their line numbers.
func relinked(data []byte, extends yaml.Node, link string) ([]byte, error) {
	lines := strings.SplitAfter(string(data), "\n")
	if extends.Line <= len(lines) {
		line := []rune(lines[extends.Line-1])
		column := min(extends.Column-1, len(line))
		for _, written := range []string{extends.Value, strconv.Quote(extends.Value), "'" + extends.Value + "'"} {
			if rest, found := strings.CutPrefix(string(line[column:]), written); found {
				lines[extends.Line-1] = string(line[:column]) + link + rest
				return []byte(strings.Join(lines, "")), nil
			}
		}
	}
	return nil, remedy.Attach(fmt.Errorf("cannot send the parent %q", extends.Value),
		"write it plainly, on one line: extends: %s", extends.Value)
}

// containerKeys are those under which a path is the container's.
var containerKeys = []string{"description", "args", "env", "environment", "command", "entrypoint", "healthcheck"}

// relativePath returns a value that would be read from the file's own folder, or "".
func relativePath(value any) string {
	switch value := value.(type) {
	case string:
		if first, _, _ := strings.Cut(strings.ReplaceAll(value, ":", "/"), "/"); first == "." || first == ".." {
			return value
		}
	case []any:
		if i := slices.IndexFunc(value, func(item any) bool { return relativePath(item) != "" }); i >= 0 {
			return relativePath(value[i])
		}
	case map[string]any:
		for key, item := range value {
			if found := relativePath(item); found != "" && !slices.Contains(containerKeys, key) {
				return found
			}
		}
	}
	return ""
}
