package version

import (
	"runtime/debug"
	"testing"
)

func TestDescribe(t *testing.T) {
	tests := []struct{ name, release, module, commit, want string }{
		{"release wins", "1.2.0", "v1.1.0+dirty", "0123abc", "1.2.0"},
		{"tagged checkout", "", "v1.2.0", "0123abc", "1.2.0"},
		{"edited checkout", "", "v0.0.0-20260105093000-0123456789ab+dirty",
			"0123abc", "0.0.0-20260105093000-0123456789ab-dirty"},
		{"no checkout", "", "(devel)", "", "dev"},
		{"no build information", "", "", "", "dev"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := describe(test.release, &debug.BuildInfo{
				Main:     debug.Module{Version: test.module},
				Settings: []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: test.commit}},
			})
			if got.Version != test.want || got.Commit != test.commit {
				t.Errorf("version %q at commit %q, want %q at %q", got.Version, got.Commit, test.want, test.commit)
			}
		})
	}
}
