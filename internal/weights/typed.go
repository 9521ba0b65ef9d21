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
	text, quantization := cutQuantization(text)
	if isOnHost(text) || isPath(text) {
		return onHost(text, quantization)
	}
	repository, file := splitAddress(text)
	source, err := Parse(repository)
	return Typed{source, cmp.Or(quantization, file)}, err
}

// NamesModel reports whether an argument that could also be the path of a text file means a model.
func NamesModel(text string) bool {
	model, _ := cutQuantization(text)
	for _, at := range []string{text, model} {
		at = host.AbsPath(at, ".")
		if info, err := os.Stat(at); err == nil && text != "" {
			return info.IsDir() || info.Mode().IsRegular() && (isWeights(info.Name()) || isGGUF(at))
		}
	}
	return path.Ext(text) == ggufExtension || strings.Contains(text, "/") && !isPath(text)
}

// isGGUF goes by a file's first bytes too, since Ollama's have no extension.
func isGGUF(file string) bool {
	start := make([]byte, len(ggufMagic))
	if opened, err := os.Open(file); err == nil {
		defer opened.Close()
		_, _ = opened.Read(start) // what cannot be read does not match
	}
	return string(start) == ggufMagic || path.Ext(file) == ggufExtension
}

func cutQuantization(text string) (model, quantization string) {
	colon := strings.LastIndexByte(text, ':')
	switch {
	case colon <= max(0, strings.LastIndexByte(text, '/')):
		return text, ""
	case strings.EqualFold(text[colon+1:], "latest"): // Ollama's word for no choice
		return text[:colon], ""
	}
	return text[:colon], text[colon+1:]
}

func isPath(text string) bool { return strings.IndexAny(text, "/.~") == 0 }

func isOnHost(text string) bool {
	_, err := os.Stat(host.AbsPath(text, "."))
	return text != "" && err == nil
}

func onHost(text, quantization string) (Typed, error) {
	at, err := filepath.Abs(host.AbsPath(text, "."))
	if isWeights(filepath.Base(at)) { // one shard stands for its folder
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

// Name is what the model is called, without its publisher.
func (s Source) Name() string {
	repo, commit, cached := snapshotOf(s.Path)
	switch {
	case s.Path == "":
		return path.Base(s.Repo)
	case cached && filepath.Base(s.Path) == commit:
		return path.Base(strings.ReplaceAll(string(repo), "--", "/"))
	}
	return strings.TrimSuffix(filepath.Base(s.Path), ggufExtension)
}
