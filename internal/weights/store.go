package weights

import (
	"cmp"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"club/internal/remedy"
)

// Store says where weights are looked for and where they are downloaded from.
type Store struct {
	ModelDir string // the user's own folder of models, never written to; it need not exist
	Cache    string // the hub folder that holds models--org--name
	Endpoint string // the Hub's address; "" is huggingface.co
	Token    string
}

// Location is where a source's files are, or will be once fetched.
type Location struct {
	Root    string // host path to mount read-only: a folder, or one file
	Rel     string // slash path under Root of the model's folder or file; "" is Root itself
	Present bool
}

func (l Location) hostPath() string { return filepath.Join(l.Root, l.Rel) }

// CacheDir returns the hub folder that huggingface_hub uses in this
// environment, or "" if the environment names none.
func CacheDir(getenv func(string) string) string {
	under := func(variable, rest string) string {
		if getenv(variable) == "" {
			return ""
		}
		return path.Join(getenv(variable), rest)
	}
	dir := cmp.Or(
		under("HF_HUB_CACHE", ""),
		under("HUGGINGFACE_HUB_CACHE", ""),
		under("HF_HOME", "hub"),
		under("XDG_CACHE_HOME", "huggingface/hub"),
		under("HOME", ".cache/huggingface/hub"),
	)
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		dir = "$HOME" + dir[1:]
	}
	return os.Expand(dir, func(variable string) string { return cmp.Or(getenv(variable), "$"+variable) })
}

// Locate finds a source without the network: at its path, else under ModelDir,
// else in the cache. A cached copy is Present only if it passes Check. The
// user's own folder is Present as it stands, so that damage to it is reported
// rather than answered with a second copy.
func (s Store) Locate(source Source) (Location, error) {
	source, err := validated(source)
	if err != nil {
		return Location{}, err
	}
	if source.Path != "" {
		return locateOnHost(source.Path, source)
	}
	if location, err := s.locateInModelDir(source); err != nil || location.Present {
		return location, err
	}
	repo, err := s.cachedRepo(source)
	if err != nil {
		return Location{}, err
	}
	return repo.locate(source), nil
}

func (s Store) cachedRepo(source Source) (cachedRepo, error) {
	if s.Cache == "" {
		return "", remedy.Attach(errors.New("there is no folder for the Hugging Face cache"), "set HF_HOME or HOME")
	}
	dir, err := filepath.Abs(filepath.Join(s.Cache, repoFolder(source.Repo)))
	return cachedRepo(dir), err
}
