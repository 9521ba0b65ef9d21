package weights

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSmallFile has room for a tokenizer_config.json, which may list thousands of special tokens.
const maxSmallFile = 16 << 20

// Contents lists a model's files, on this machine or on the Hub, and reads the small ones.
// It writes nothing.
type Contents struct {
	// Source has as its File the one file that was named, if any.
	Source Source
	files  listing
	open   func(ctx context.Context, name string) (io.ReadCloser, error)
}

// Contents lists a source where it is on this machine, and else asks the Hub.
func (s Store) Contents(ctx context.Context, source Source) (Contents, error) {
	location, err := s.Locate(source)
	if err != nil {
		return Contents{}, err
	}
	if location.Present {
		return location.contents(source)
	}
	p, err := s.list(ctx, source, defaultTimeouts)
	if err != nil {
		return Contents{}, err
	}
	p.hub.close()
	p.hub.transport.DisableKeepAlives = true // so that nothing is left to close
	if source.File != "" {
		parts, err := choose(source, p.all)
		if err != nil {
			return Contents{}, err
		}
		source.File = parts[0]
	}
	return Contents{source, p.all, func(ctx context.Context, name string) (io.ReadCloser, error) {
		body, _, err := p.hub.open(ctx, p.commit, name, 0)
		return body, err
	}}, nil
}

func (l Location) contents(source Source) (Contents, error) {
	folder := l.hostPath()
	names, err := filesIn(os.DirFS(folder))
	if info, statErr := os.Stat(folder); statErr == nil && !info.IsDir() {
		names, folder, err = partsOf(filepath.Base(folder)), filepath.Dir(folder), nil
		source.File = names[0]
	}
	files := listing{}
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil { // Check reports the others
			files[name] = listedFile{Size: info.Size()}
		}
	}
	return Contents{source, files, func(_ context.Context, name string) (io.ReadCloser, error) {
		return os.Open(filepath.Join(folder, name))
	}}, err
}

func (c Contents) has(name string) bool {
	_, listed := c.files[name]
	return listed
}

func (c Contents) size(names []string) (bytes int64) {
	for _, name := range names {
		bytes += c.files[name].Size
	}
	return bytes
}

// HasConfig reports whether there is a model in the layout of the transformers library.
func (c Contents) HasConfig() bool { return c.has(configFile) }

// HasWeights reports whether there are weights to go with its config.json.
func (c Contents) HasWeights() bool {
	return slices.ContainsFunc(neededFiles(c.files.names()), isWeights)
}

// read returns a small file as UTF-8, or nil if there is none.
func (c Contents) read(ctx context.Context, name string) ([]byte, error) {
	if !c.has(name) {
		return nil, nil
	}
	if c.files[name].Size > maxSmallFile {
		return nil, fmt.Errorf("%s of %s is over the limit of %d MiB", name, c.Source, maxSmallFile>>20)
	}
	file, err := c.open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder := unicode.BOMOverride(unicode.UTF8.NewDecoder())
	return io.ReadAll(transform.NewReader(io.LimitReader(file, maxSmallFile), decoder))
}
