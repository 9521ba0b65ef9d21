package weights

import (
	"cmp"
	"os"
	"path"
	"strings"
)

// environment reads huggingface_hub's variables as its constants.py does.
type environment func(name string) string

// CacheDir returns the hub folder that huggingface_hub uses in this
// environment, or "" if the environment names none.
func CacheDir(getenv func(string) string) string {
	e := environment(getenv)
	return cmp.Or(e.under("HF_HUB_CACHE", ""), e.under("HUGGINGFACE_HUB_CACHE", ""), e.underHome("hub"))
}

func (e environment) tokenFile() string {
	return cmp.Or(e.under("HF_TOKEN_PATH", ""), e.underHome("token"))
}

func (e environment) underHome(name string) string {
	return cmp.Or(
		e.under("HF_HOME", name),
		e.under("XDG_CACHE_HOME", "huggingface/"+name),
		e.under("HOME", ".cache/huggingface/"+name),
	)
}

// under returns a path below the one in a variable, or "" if that is not set.
func (e environment) under(variable, rest string) string {
	if e(variable) == "" {
		return ""
	}
	dir := path.Join(e(variable), rest)
	if dir == "~" || strings.HasPrefix(dir, "~/") {
		dir = "$HOME" + dir[1:]
	}
	return os.Expand(dir, func(name string) string { return cmp.Or(e(name), "$"+name) })
}
