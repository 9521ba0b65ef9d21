#!/usr/bin/env bash
# Usage: scripts/dist.sh
# Writes archives and .deb packages for amd64 and arm64 to dist/, and builds the gate's image. Nothing is published.

source "$(dirname "$0")/lib.sh"

declare -rA triplets=([amd64]=x86_64-linux-gnu [arm64]=aarch64-linux-gnu)

# Not /etc/ssl, which also holds the authorities that this machine's owner added.
readonly public_authorities=/usr/share/ca-certificates/mozilla

main() {
	cd "$repo"
	[[ -d $public_authorities ]] || die "$public_authorities is missing" "On Debian or Ubuntu: sudo apt-get install ca-certificates"
	for arch in "${!triplets[@]}"; do need_compiler "$arch"; done
	umask 022
	rm -rf build
	fill_image build/image "${triplets[$(go env GOHOSTARCH)]}"

	SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) go run ./internal/cli/cmd/manual build/share
	gzip --best --no-name build/share/man/man1/*

	# A snapshot needs no Git remote. Its version is the one that `make` gives this checkout: the tag, if it is at one.
	CLUB_VERSION=$(go run -buildvcs=true ./cmd/club version | cut -d ' ' -f 2)
	export CLUB_VERSION
	scripts/tool.sh goreleaser release --snapshot --clean
}

need_compiler() {
	local triplet=${triplets[$1]}
	have "$triplet-gcc" || die "$triplet-gcc is needed to build for $1" \
		"On Debian or Ubuntu: sudo apt-get install gcc-${triplet//_/-} libc6-dev-$1-cross"
}

# fill_image ROOT TRIPLET gathers what the image holds besides club: the C library that it is linked with, and certificates.
fill_image() {
	local root=$1 triplet=$2 cc=$2-gcc loader library
	loader=$("$cc" -### -x c /dev/null 2>&1 | grep -o -- '-dynamic-linker [^ ]*' | cut -d ' ' -f 2)
	install -D "$("$cc" -print-file-name="${loader##*/}")" "$root$loader"
	for library in libc.so.6 libresolv.so.2; do
		install -D "$("$cc" -print-file-name="$library")" "$root/lib/$triplet/$library"
	done

	mkdir -p "$root/etc/ssl/certs"
	awk 1 "$public_authorities"/*.crt >"$root/etc/ssl/certs/ca-certificates.crt"
	install -D -m 644 /usr/share/doc/libc6/copyright "$root/usr/share/doc/libc6/copyright"
	install -D -m 644 /usr/share/doc/ca-certificates/copyright "$root/usr/share/doc/ca-certificates/copyright"
	install -D -m 644 LICENSE "$root/usr/share/doc/club/copyright"
}

main "$@"
