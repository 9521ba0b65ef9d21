package flags

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/distribution/reference"
)

// Source is where the catalogs of one engine come from.
type Source struct {
	// Builds are embedded, the oldest first. "make catalogs" writes their files.
	Builds []Build
	// Repositories hold the official images, whose tags name their builds.
	Repositories []string
	// NewestStandsIn is whether the newest build is near enough to any official image.
	NewestStandsIn bool
	// Read makes the catalog of an installed engine. It is nil if the engine cannot say.
	Read func(context.Context, Runner) (*Catalog, error)
}

// Runner runs a command where an engine is installed, and returns its output.
type Runner func(ctx context.Context, command ...string) ([]byte, error)

// Build is a version of an engine whose catalog is embedded.
type Build struct {
	Version string
	// Catalog is shared, and must not be changed.
	Catalog func() *Catalog
}

// Embedded returns the builds in the files catalogs/NAME-VERSION.json.
func Embedded(files fs.FS, name, title string, versions ...string) (builds []Build) {
	for _, version := range versions {
		builds = append(builds, Build{version, sync.OnceValue(func() *Catalog {
			catalog := &Catalog{Source: title + " " + version}
			data, err := fs.ReadFile(files, "catalogs/"+name+"-"+version+".json")
			if err == nil {
				err = json.Unmarshal(data, catalog)
			}
			if err != nil {
				panic(fmt.Sprintf("the embedded flags of %s: %v", catalog.Source, err))
			}
			return catalog
		})})
	}
	return builds
}

// For returns the embedded catalog for an image, or nil if only the image can tell.
func (s Source) For(image string) *Catalog {
	named, _ := reference.ParseNormalizedNamed(image)
	tagged, ok := named.(reference.NamedTagged)
	if !ok || !slices.Contains(s.Repositories, reference.FamiliarName(tagged)) {
		return nil
	}
	for _, b := range s.Builds {
		if tagged.Tag() == "v"+b.Version || strings.HasSuffix(tagged.Tag(), "-"+b.Version) {
			return b.Catalog()
		}
	}
	if s.NewestStandsIn {
		return s.Newest()
	}
	return nil
}

// Closest returns a catalog to make suggestions from, whatever the image.
func (s Source) Closest(image string) *Catalog {
	if catalog := s.For(image); catalog != nil {
		return catalog
	}
	return s.Newest()
}

// Newest returns the newest build's catalog as a stand-in. With no builds it is empty.
func (s Source) Newest() *Catalog {
	var catalog Catalog
	if len(s.Builds) > 0 {
		catalog = *s.Builds[len(s.Builds)-1].Catalog()
	}
	catalog.Approximate = true
	return &catalog
}

// Ask makes the catalog of an installed engine, and checks it.
func (s Source) Ask(ctx context.Context, run Runner) (*Catalog, error) {
	if s.Read == nil {
		return nil, errors.New("this engine cannot list its flags")
	}
	catalog, err := s.Read(ctx, run)
	if err != nil {
		return nil, err
	}
	catalog.Format = format
	return catalog, catalog.validate()
}

// validate keeps an answer that was misread from refusing every flag.
func (c *Catalog) validate() error {
	nameless := slices.ContainsFunc(c.Flags, func(f Flag) bool { return len(f.Names) == 0 })
	if nameless || c.Lookup("model") == nil || c.Lookup("port") == nil {
		return errors.New("its answer is not a list of flags")
	}
	return nil
}
