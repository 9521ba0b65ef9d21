package weights

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"club/internal/remedy"
)

// Store says where weights are looked for and where they are downloaded from.
type Store struct {
	ModelDir string // the user's own folder of models, never written to; it need not exist
	Cache    string // the hub folder that holds models--org--name
	Endpoint string // the Hub's address; "" is huggingface.co
	Token    Token
}

// Location is where a source's files are, or will be once fetched.
type Location struct {
	Root    string // host path to mount read-only: a folder, or one file
	Rel     string // slash path under Root of the model's folder or file; "" is Root itself
	Present bool
}

func (l Location) hostPath() string { return filepath.Join(l.Root, l.Rel) }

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

// CheckModelDir reports a ModelDir that is missing or empty, as an unmounted
// disk is. Locate passes over such a folder; call this before a download when
// the user chose the folder and so expects weights in it.
func (s Store) CheckModelDir() error {
	entries, err := os.ReadDir(s.ModelDir)
	switch {
	case errors.Is(err, os.ErrNotExist):
		err = fmt.Errorf("MODEL_DIR %s does not exist", s.ModelDir)
	case err != nil:
		err = fmt.Errorf("read MODEL_DIR: %w", err)
	case len(entries) == 0:
		err = fmt.Errorf("MODEL_DIR %s is empty", s.ModelDir)
	}
	return remedy.Attach(err, "mount its disk or correct MODEL_DIR; unset it to use only the Hugging Face cache")
}

func (s Store) locateInModelDir(source Source) (Location, error) {
	if s.ModelDir == "" {
		return Location{}, nil
	}
	modelDir, err := filepath.Abs(s.ModelDir)
	if err != nil {
		return Location{}, err
	}
	for _, name := range folderNames(source) {
		location, err := locateOnHost(filepath.Join(modelDir, name), source)
		if err != nil {
			return Location{}, fmt.Errorf("look in MODEL_DIR: %w", err)
		}
		if location.Present && isUsable(location, source, name) {
			return location, nil
		}
	}
	// MODEL_DIR may itself have served as HF_HUB_CACHE or HF_HOME.
	for _, cache := range []string{modelDir, filepath.Join(modelDir, "hub")} {
		if location := cachedRepo(filepath.Join(cache, repoFolder(source.Repo))).locate(source); location.Present {
			return location, nil
		}
	}
	return Location{}, nil
}

// folderNames lists the plain folders that may hold a source. Such a folder does
// not say which revision it is, so a pinned source trusts only the one it names.
func folderNames(source Source) []string {
	var names []string
	if source.Dir != "" {
		names = append(names, source.Dir)
	}
	if source.Revision == "" {
		names = append(names, source.Repo, path.Base(source.Repo))
	}
	return names
}

// isUsable passes over a link to a damaged snapshot, which a fetch can repair,
// and over a folder that only shares the repository's name.
func isUsable(location Location, source Source, folder string) bool {
	if _, _, cached := snapshotOf(location.hostPath()); cached {
		return location.Check() == nil
	}
	if source.File != "" || folder == source.Dir {
		return true
	}
	_, err := os.Lstat(filepath.Join(location.hostPath(), configFile))
	return err == nil
}
