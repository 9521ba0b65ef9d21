package ui

import "club/internal/cli/version"

// Version shows which build is running, on one line whose second word is the version.
func (u *UI) Version(build version.Build) {
	u.show(build, func(p *page) { p.line("club %s (%s, %s)", build.Version, build.Platform, build.Go) })
}
