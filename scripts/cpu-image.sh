#!/usr/bin/env bash
# Usage: scripts/cpu-image.sh
# Packs conda-forge's llama.cpp as the image of the cpu variant, for machines that reach no registry.

source "$(dirname "$0")/lib.sh"
source "$(dirname "$0")/lib-image.sh"

readonly build=9222
readonly installed=$tools/llama.cpp-b$build

main() {
	(($# == 0)) || die "unexpected argument $1" "Usage: scripts/cpu-image.sh"
	local image
	image=$(variant_value cpu image)
	have_image "$image" && return
	lock cpu-image
	have_image "$image" && return

	say "Building a local stand-in for $image from conda-forge's llama.cpp, build $build." \
		"To get the official image later: docker image rm $image"
	"$repo/scripts/engine-path.sh" "llama.cpp-b$build" >/dev/null
	new_root cpu-image
	add_server
	quietly cpu-image pack_image "$image" \
		"conda-forge's llama.cpp build $build (CPU), packed by scripts/cpu-image.sh" \
		'ENV LD_LIBRARY_PATH=/opt/lib MKL_THREADING_LAYER=GNU LLAMA_ARG_HOST=0.0.0.0' \
		'WORKDIR /app' \
		'ENTRYPOINT ["/app/llama-server"]'
}

add_server() {
	local server=$installed/bin/llama-server libraries
	mkdir -p "$root/app" "$root/opt/lib"
	cp "$server" "$root/app/"
	libraries=$(libraries_of "$server" && loaded_on_demand)
	grep -F "$installed/" <<<"$libraries" | xargs -d '\n' cp --dereference --update --target-directory "$root/opt/lib"
	grep -vF "$installed/" <<<"$libraries" | add_host_files
}

# MKL opens its threading layer and the kernels for this processor at the first large matrix product.
loaded_on_demand() {
	find "$installed/lib" -regextype posix-extended \
		-regex '.*/libmkl_(core|intel_lp64|gnu_thread|def|mc3|avx[0-9]+)\.so\.[0-9]+'
}

main "$@"
