// Package weights finds a model's files on this machine, checks that they are
// whole, and downloads what is missing into the Hugging Face cache.
package weights

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"club/internal/remedy"
)

const (
	defaultRevision = "main"
	maxNameLength   = 4096
	modelForms      = "write org/name, org/name@revision or an absolute path"
)

var (
	repoPattern     = regexp.MustCompile(`^\w([\w.-]{0,94}\w)?/\w([\w.-]{0,94}\w)?$`)
	revisionPattern = regexp.MustCompile(`^[\w.+=/-]{1,200}$`)
	sha1Pattern     = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Pattern   = regexp.MustCompile(`^[0-9a-f]{64}$`)
	hubPagePattern  = regexp.MustCompile(`^(?:https?://)?(?:www\.)?(?:huggingface\.co|hf\.co)/([^?#]*)`)
)

// Source names a model, or one file of it, on the Hub or on this machine.
type Source struct {
	Repo     string // org/name
	Revision string // optional branch, tag or commit
	Path     string // instead of Repo: an absolute host path, a folder or one file

	// File picks one file. A split GGUF brings its other parts. If nothing is
	// at that path, the one file with that base name is meant.
	File   string
	Dir    string // folder name under Store.ModelDir, used when present
	SHA256 string // optional, for File
}

// Parse reads "org/name", "org/name@revision", an absolute path, or the address
// of a repository's page on the Hub.
func Parse(model string) (Source, error) {
	model = strings.TrimSpace(model)
	if len(model) > maxNameLength {
		return Source{}, remedy.Attach(fmt.Errorf("model name is longer than %d bytes", maxNameLength), modelForms)
	}
	if filepath.IsAbs(model) {
		return Source{Path: filepath.Clean(model)}, nil
	}
	if page := hubPagePattern.FindStringSubmatch(model); page != nil {
		return parsePage(page[1])
	}
	if strings.HasPrefix(model, ".") || strings.HasPrefix(model, "~") {
		return Source{}, remedy.Attach(fmt.Errorf("model path %q is not absolute", model),
			"write the whole path, starting with /")
	}
	repo, revision, pinned := strings.Cut(model, "@")
	if pinned && revision == "" {
		return Source{}, remedy.Attach(fmt.Errorf("model %q has no revision after the @", model), modelForms)
	}
	return validated(Source{Repo: repo, Revision: revision})
}

// parsePage reads the path of a pasted address: org/name[/tree/REVISION].
func parsePage(page string) (Source, error) {
	parts := strings.Split(strings.TrimRight(page, "/"), "/")
	repo := strings.Join(parts[:min(2, len(parts))], "/")
	switch {
	case len(parts) <= 2:
		return validated(Source{Repo: repo})
	case len(parts) == 4 && parts[2] == "tree":
		revision, err := url.PathUnescape(parts[3])
		if err == nil {
			return validated(Source{Repo: repo, Revision: revision})
		}
	case len(parts) > 4 && (parts[2] == "blob" || parts[2] == "resolve"):
		return Source{}, remedy.Attach(fmt.Errorf("the address of %q names one file, not a repository", page),
			"write model: %q and model-file: %q", repo, strings.Join(parts[4:], "/"))
	}
	return Source{}, remedy.Attach(fmt.Errorf("%q is not a model's page on the Hub", page), modelForms)
}

// validated refuses a source whose names could not be used in a path or an address.
func validated(s Source) (Source, error) {
	refuse := func(format, value, next string) (Source, error) {
		return Source{}, remedy.Attach(fmt.Errorf(format, value), "%s", next)
	}
	s.SHA256 = strings.ToLower(s.SHA256)
	switch {
	case s.Path != "" && !filepath.IsAbs(s.Path):
		return refuse("model path %q is not absolute", s.Path, modelForms)
	case s.Path == "" && !isRepoName(s.Repo):
		return refuse("model %q is not a repository name", s.Repo, modelForms)
	case s.Revision != "" && (!revisionPattern.MatchString(s.Revision) || !isInside(s.Revision)):
		return refuse("revision %q is not a branch, tag or commit", s.Revision, modelForms)
	case s.File != "" && !isInside(s.File):
		return refuse("file %q is not a path inside the model", s.File,
			"write it as the repository lists it, such as model-Q4_K_M.gguf")
	case s.Dir != "" && !filepath.IsLocal(s.Dir):
		return refuse("model-dir %q is not a folder under MODEL_DIR", s.Dir,
			"write the folder's name only, or put its absolute path in model")
	case s.SHA256 != "" && !sha256Pattern.MatchString(s.SHA256):
		return refuse("sha256 %q is not 64 hexadecimal digits", s.SHA256, "copy it from the output of sha256sum")
	}
	return s, nil
}

func isRepoName(name string) bool {
	return repoPattern.MatchString(name) && !hubPagePattern.MatchString(name) &&
		!strings.Contains(name, "--") && !strings.Contains(name, "..")
}

// isInside reports whether name is a printable slash path that cannot leave its folder.
func isInside(name string) bool {
	return name != "." && len(name) <= maxNameLength && fs.ValidPath(name) &&
		!strings.ContainsFunc(name, unicode.IsControl)
}

// String returns the source as Parse reads it, followed by its file in brackets if it has one.
func (s Source) String() string {
	name := cmp.Or(s.Path, s.Repo)
	if s.Revision != "" {
		name += "@" + s.Revision
	}
	if s.File != "" {
		name += " (" + s.File + ")"
	}
	return name
}

func (s Source) revision() string { return cmp.Or(s.Revision, defaultRevision) }
