#!/usr/bin/env bash
# Usage: scripts/browser.sh
# Prints the path of a Chromium for the page's tests. Uses the one that is there; installs one only as root.

source "$(dirname "$0")/lib.sh"

main() {
	(($# == 0)) || die "unexpected argument $1" "Usage: scripts/browser.sh"
	find_browser && return
	apt_install chromium
	find_browser || die "the chromium package left no browser on PATH" "Put chromium or google-chrome on PATH."
}

find_browser() { command -v chromium || command -v chromium-browser || command -v google-chrome; }

main "$@"
