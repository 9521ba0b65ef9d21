package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"club/internal/variant"
)

// Version is a vLLM release: major, minor and patch.
type Version [3]int

var releaseTag = regexp.MustCompile(`:(?:[^/:@]*-)?v?(\d{1,4})\.(\d{1,4})\.(\d{1,4})[^/]*$`)

// VersionOf reads the vLLM release from the tag of a variant's image. Tags such
// as "nightly" do not tell.
func VersionOf(v variant.Variant) (version Version, known bool) {
	match := releaseTag.FindStringSubmatch(v.Image)
	if match == nil || v.Engine != variant.VLLM {
		return version, false
	}
	for i := range version {
		version[i], _ = strconv.Atoi(match[i+1])
	}
	return version, true
}

// Before reports whether v is the older release.
func (v Version) Before(other Version) bool { return slices.Compare(v[:], other[:]) < 0 }

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }
