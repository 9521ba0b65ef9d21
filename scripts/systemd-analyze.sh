#!/usr/bin/env bash
# Usage: scripts/systemd-analyze.sh
# Prints the path of systemd-analyze, which checks the rendered units. Installs Debian's only as root.

source "$(dirname "$0")/lib.sh"

(($# == 0)) || die "unexpected argument $1" "Usage: scripts/systemd-analyze.sh"
have systemd-analyze || apt_install systemd
command -v systemd-analyze
