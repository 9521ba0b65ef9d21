package host

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"club/internal/remedy"
)

// Folders are the three places club reads and writes. None needs to exist yet.
type Folders struct {
	Config string // written by the user: variants/, override.yaml, .env
	State  string // written by club: history, gate records, kept logs
	Cache  string // can be made again
}

// FindFolders returns CLUB_HOME for everything when it is set, else the XDG folders.
func FindFolders(getenv func(string) string) (Folders, error) {
	if root := getenv("CLUB_HOME"); root != "" {
		// A service file or a quoted value leaves "~" unexpanded.
		if rest, found := strings.CutPrefix(root, "~/"); found {
			root = filepath.Join(UserHome(getenv), rest)
		}
		root, err := filepath.Abs(root)
		return Folders{Config: root, State: filepath.Join(root, "state"), Cache: root}, err
	}
	userHome := UserHome(getenv)
	if userHome == "" {
		return Folders{}, remedy.Attach(errors.New("there is no home folder to keep files in"),
			"set CLUB_HOME to a folder")
	}
	xdg := func(name, fallback string) string {
		if dir := getenv(name); filepath.IsAbs(dir) {
			return filepath.Join(dir, "club")
		}
		return filepath.Join(userHome, fallback, "club")
	}
	return Folders{
		Config: xdg("XDG_CONFIG_HOME", ".config"),
		State:  xdg("XDG_STATE_HOME", ".local/state"),
		Cache:  xdg("XDG_CACHE_HOME", ".cache"),
	}, nil
}

// UserHome returns the user's home folder, or "". System services have no HOME.
func UserHome(getenv func(string) string) string {
	if dir := getenv("HOME"); dir != "" {
		return dir
	}
	if account, err := user.Current(); err == nil {
		return account.HomeDir
	}
	return ""
}

// AbsPath returns path made absolute: "~" is the user's home folder, and a
// relative path starts at base.
func AbsPath(path, base string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(UserHome(os.Getenv), path[1:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, path)
}
