// Package version says which build of club is running.
package version

import (
	"cmp"
	"runtime"
	"runtime/debug"
	"strings"
)

// release is set by the linker: -X club/internal/cli/version.release=1.2.0.
var release string

// unknown names a build that was made outside a Git checkout.
const unknown = "dev"

// Build describes a binary.
type Build struct {
	Version  string `json:"version"`
	Commit   string `json:"commit,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// String returns the version without a leading "v", in characters that are valid in an image tag:
// "1.2.0" for a release, and otherwise the one that Go derived from the checkout,
// such as "0.0.0-20260105093000-0123456789ab-dirty".
func String() string { return Current().Version }

// Current describes the running binary.
func Current() Build {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return describe(release, info)
}

func describe(release string, info *debug.BuildInfo) Build {
	build := Build{
		Version:  cmp.Or(release, info.Main.Version),
		Go:       runtime.Version(),
		Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			build.Commit = setting.Value
		}
	}
	if build.Version == "" || build.Version == "(devel)" {
		build.Version = unknown
	}
	build.Version = strings.ReplaceAll(strings.TrimPrefix(build.Version, "v"), "+", "-")
	return build
}
