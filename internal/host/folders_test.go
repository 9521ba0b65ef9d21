package host_test

import (
	"testing"

	"club/internal/host"
)

func TestFindFolders(t *testing.T) {
	usual := host.Folders{Config: "/u/.config/club", State: "/u/.local/state/club", Cache: "/u/.cache/club"}
	tests := map[string]struct {
		env  map[string]string
		want host.Folders
	}{
		"nothing set":                 {map[string]string{}, usual},
		"a relative XDG path is void": {map[string]string{"XDG_CONFIG_HOME": "c"}, usual},
		"XDG": {map[string]string{"XDG_CONFIG_HOME": "/c", "XDG_STATE_HOME": "/s", "XDG_CACHE_HOME": "/k"},
			host.Folders{Config: "/c/club", State: "/s/club", Cache: "/k/club"}},
		"CLUB_HOME": {
			map[string]string{"CLUB_HOME": "/x/", "XDG_CONFIG_HOME": "/c"},
			host.Folders{Config: "/x", State: "/x/state", Cache: "/x"},
		},
		"with a tilde": {
			map[string]string{"CLUB_HOME": "~/x"}, host.Folders{Config: "/u/x", State: "/u/x/state", Cache: "/u/x"},
		},
	}
	for name, test := range tests {
		test.env["HOME"] = "/u"
		got, err := host.FindFolders(func(name string) string { return test.env[name] })
		if got != test.want || err != nil {
			t.Errorf("%s: got %+v and %v, want %+v", name, got, err, test.want)
		}
	}
}

func TestAbsPath(t *testing.T) {
	t.Setenv("HOME", "/u")
	for path, want := range map[string]string{"~": "/u", "~/m": "/u/m", "~m": "/a/b/~m", "../m": "/a/m", "/m": "/m"} {
		if got := host.AbsPath(path, "/a/b"); got != want {
			t.Errorf("AbsPath(%q) = %q, want %q", path, got, want)
		}
	}
}
