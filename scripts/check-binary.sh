#!/usr/bin/env bash
# Usage: scripts/check-binary.sh BINARY GLIBC_FLOOR
# Fails a release whose binary would not start where the packages say that it does.

source "$(dirname "$0")/lib.sh"

(($# == 2)) || die "a binary and a glibc version are needed" "Usage: scripts/check-binary.sh BINARY GLIBC_FLOOR"
readonly binary=$1 floor=$2

needed=$(readelf --version-info "$binary" | grep -oP 'GLIBC_\K[0-9.]+' | sort --version-sort | tail -n 1)
printf '%s\n' "$needed" "$floor" | sort --version-sort --check=quiet ||
	die "$binary needs glibc $needed, but the packages promise $floor" "Build on an older system, such as Debian 12."

dynamic=$(readelf --dynamic "$binary")
[[ $dynamic != *NOW* ]] ||
	die "$binary binds its symbols at start, so it cannot start without NVIDIA's library" "Link it with -Wl,-z,lazy."
