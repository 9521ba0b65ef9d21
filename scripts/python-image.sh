#!/usr/bin/env bash
# Usage: scripts/python-image.sh
# Packs a small image with a real Python and a shell, on which the tests try patches. Prints its name.

source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/lib-image.sh"

readonly image=club-test-python:3.12
readonly home=/opt/python

main() {
	(($# == 0)) || die "unexpected argument $1" "Usage: scripts/python-image.sh"
	echo "$image"
	have_image "$image" && return
	lock python-image
	have_image "$image" && return

	need_micromamba "Python for the tests' image"
	new_root python-image
	quietly python-image conda_create "$root$home" --relocate-prefix "$home" python=3.12
	add_c_library
	mkdir -p "$root/bin"
	cp /bin/sh "$root/bin/sh"
	quietly python-image pack_image "$image" "conda-forge's Python, packed by scripts/python-image.sh" "ENV PATH=$home/bin:/bin"
}

main "$@"
