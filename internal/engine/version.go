package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// Version is a release of an engine: major, minor and patch.
type Version [3]int

var releaseTag = regexp.MustCompile(`:(?:[^/:@]*-)?v?(\d{1,4})\.(\d{1,4})\.(\d{1,4})[^/]*$`)

// Versions says what an engine's releases mean to club.
type Versions struct {
	// InTag is whether its images are tagged with a Version.
	InTag bool
	// UUIDsSince is the first release that can be given its cards by UUID.
	UUIDsSince Version
}

// Of reads the release from an image's tag. Tags such as "nightly" do not tell.
func (v Versions) Of(image string) (version Version, known bool) {
	match := releaseTag.FindStringSubmatch(image)
	if match == nil || !v.InTag {
		return version, false
	}
	for i := range version {
		version[i], _ = strconv.Atoi(match[i+1])
	}
	return version, true
}

// TakesUUIDs reports whether the engine in an image can be given its cards by UUID.
func (v Versions) TakesUUIDs(image string) bool {
	version, known := v.Of(image)
	return !known || !version.Before(v.UUIDsSince)
}

// Before reports whether v is the older release.
func (v Version) Before(other Version) bool { return slices.Compare(v[:], other[:]) < 0 }

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

var releaseNumber = regexp.MustCompile(`^v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?`)

// UnmarshalText reads a release such as 0.25.1, v0.25 or 0.25.1+cpu.
func (v *Version) UnmarshalText(text []byte) error {
	match := releaseNumber.FindSubmatch(text)
	if match == nil {
		return fmt.Errorf("%.40q is not a version such as 0.25.1", text)
	}
	for i := range v {
		v[i], _ = strconv.Atoi(string(match[i+1]))
	}
	return nil
}

// MarshalText writes the release as String does.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Known reports whether v is a release, and not the zero value.
func (v Version) Known() bool { return v != Version{} }

// Range is the releases from one to another, both included. Either end may be open.
type Range struct {
	From Version `yaml:"from" json:"from,omitzero"`
	To   Version `yaml:"to" json:"to,omitzero"`
}

// Holds reports whether a release is in the range.
func (r Range) Holds(v Version) bool { return !v.Before(r.From) && (!r.To.Known() || !r.To.Before(v)) }

func (r Range) String() string {
	switch {
	case r == Range{}:
		return "any version"
	case r.From == r.To:
		return r.From.String()
	case !r.To.Known():
		return r.From.String() + " and later"
	case !r.From.Known():
		return r.To.String() + " and earlier"
	}
	return r.From.String() + " to " + r.To.String()
}
