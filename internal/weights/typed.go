package weights

import (
	"cmp"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"club/internal/host"
)

// Typed is a model as someone names it on a command line.
type Typed struct {
	Source
	// Quantization chooses among GGUF files: by its label, such as Q4_K_M, or by a file's name.
	Quantization string
}

// ParseTyped reads what Parse does, and also a relative path, the address of a file on the Hub,
// and any of them followed by :QUANT. What is on this machine wins over a repository.
func ParseTyped(text string) (Typed, error) {
	text = strings.TrimSpace(text)
	if isOnHost(text) {
		return onHost(text, "")
	}
	var quantization string
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, '/') {
		text, quantization = text[:colon], text[colon+1:]
	}
	if strings.EqualFold(quantization, "latest") { // Ollama's word for no choice
		quantization = ""
	}
	if isOnHost(text) || filepath.IsAbs(text) || strings.HasPrefix(text, ".") || strings.HasPrefix(text, "~") {
		return onHost(text, quantization)
	}
	repository, file := splitAddress(text)
	source, err := Parse(repository)
	return Typed{source, cmp.Or(quantization, file)}, err
}

func isOnHost(text string) bool {
	_, err := os.Stat(host.AbsPath(text, "."))
	return text != "" && err == nil
}

func onHost(text, quantization string) (Typed, error) {
	at, err := filepath.Abs(host.AbsPath(text, "."))
	// Any one of a folder's files stands for the folder.
	if name := filepath.Base(at); name == configFile || isWeights(name) {
		at = filepath.Dir(at)
	}
	return Typed{Source{Path: at}, quantization}, err
}

// splitAddress cuts the address of any page of a repository down to the repository and its
// revision. If the page is about a GGUF file, it also returns that.
func splitAddress(text string) (repository, file string) {
	page := hubPagePattern.FindStringSubmatch(text)
	if page == nil {
		return text, ""
	}
	_, rawQuery, _ := strings.Cut(text, "?")
	query, _ := url.ParseQuery(rawQuery) // it returns the pairs that it can read
	parts := strings.Split(strings.TrimRight(page[1], "/"), "/")
	repository, file = strings.Join(parts[:min(2, len(parts))], "/"), query.Get("show_file_info")
	if len(parts) >= 4 && (parts[2] == "tree" || parts[2] == "blob" || parts[2] == "resolve") {
		if revision, err := url.PathUnescape(parts[3]); err == nil && revision != defaultRevision {
			repository += "@" + revision
		}
		inside, _ := url.PathUnescape(strings.Join(parts[4:], "/"))
		file = cmp.Or(inside, file)
	}
	if path.Ext(file) != ggufExtension {
		return repository, ""
	}
	return repository, file
}

// String returns text that ParseTyped reads back.
func (t Typed) String() string {
	if t.Quantization == "" {
		return t.Source.String()
	}
	return t.Source.String() + ":" + path.Base(t.Quantization)
}

// Publisher and Name are the two halves of a repository's name. A folder or file has only a name,
// unless it lies in the Hugging Face cache.
func (s Source) Publisher() string {
	publisher, _ := path.Split(s.title())
	return strings.TrimSuffix(publisher, "/")
}

// Name is what the model is called, without its publisher.
func (s Source) Name() string { return path.Base(s.title()) }

func (s Source) title() string {
	repo, commit, cached := snapshotOf(s.Path)
	switch {
	case s.Path == "":
		return s.Repo
	case cached && filepath.Base(s.Path) == commit:
		return strings.ReplaceAll(strings.TrimPrefix(filepath.Base(string(repo)), "models--"), "--", "/")
	}
	return strings.TrimSuffix(filepath.Base(s.Path), ggufExtension)
}
