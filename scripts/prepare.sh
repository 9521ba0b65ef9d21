#!/usr/bin/env bash
# Usage: scripts/prepare.sh [VARIANT]
# Sets up what `club up` cannot get by itself: a Docker engine and, where the downloads are refused, the cpu
# variant's image and model. Without a name, it prepares for the variant that `club up` would choose.

source "$(dirname "$0")/lib.sh"

readonly club=$repo/bin/club

main() {
	(($# <= 1)) || die "unexpected argument $2" "Usage: scripts/prepare.sh [VARIANT]"
	[[ -x $club ]] || die "$club is not built" "Run: make"
	"$repo/scripts/docker-engine.sh"

	local variant=${1:-}
	[[ -n $variant ]] || variant=$("$club" show --name)
	[[ ${variant%%$'\n'*} == cpu ]] || return 0

	pull_or_make image cpu-image.sh
	pull_or_make weights cpu-model.sh "$("$club" folders models)"
}

# pull_or_make PART SCRIPT [ARGUMENT...]
pull_or_make() {
	local status=0
	"$club" pull "--$1" cpu || status=$?
	((status != 0)) || return 0
	((status < 128)) || exit "$status" # Interrupted, not refused.
	say "The $1 could not be downloaded; falling back to scripts/$2."
	"$repo/scripts/$2" "${@:3}"
}

main "$@"
