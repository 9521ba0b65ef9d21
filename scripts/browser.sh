#!/usr/bin/env bash
# Usage: scripts/browser.sh
# Prints the path of a Chromium for the page's tests. Uses the one that is there; installs one only as root.

source "$(dirname "$0")/lib.sh"

main() {
	(($# == 0)) || die "unexpected argument $1" "Usage: scripts/browser.sh"
	find_browser && return
	if ((EUID != 0)) || ! have apt-get; then
		die "Chromium is not installed" \
			"On Debian, run: sudo apt-get update && sudo apt-get install chromium" \
			"Elsewhere, put chromium or google-chrome on PATH."
	fi

	lock browser
	find_browser && return
	say "Installing Chromium (the chromium package) with apt-get."
	quietly apt-update apt-get update
	DEBIAN_FRONTEND=noninteractive quietly apt-install apt-get install --yes --no-install-recommends chromium
	find_browser || die "the chromium package left no browser on PATH" "Put chromium or google-chrome on PATH."
}

find_browser() { command -v chromium || command -v chromium-browser || command -v google-chrome; }

main "$@"
