#!/usr/bin/env bash
# Usage: scripts/cpu-model.sh [DIR]
# Makes the cpu variant's GGUF file from the model's original weights, for when the Hub refuses the ready-made one.
# DIR defaults to club's model folder.

source "$(dirname "$0")/lib.sh"

readonly source_model=HuggingFaceTB/SmolLM2-135M-Instruct
readonly revision=12fd25f77366fa6b3b4b768ec3050bf629380bac

main() {
	(($# <= 1)) || die "unexpected argument $2" "Usage: scripts/cpu-model.sh [DIR]"
	[[ ${1:-} != -* ]] || die "unknown option $1" "Usage: scripts/cpu-model.sh [DIR]"
	local folder file
	folder=${1:-${MODEL_DIR:-${CLUB_HOME:-$cache/club}/models}}/$(variant_value cpu model-dir)
	file=$folder/$(variant_value cpu model-file)
	[[ -s $file ]] && return
	lock cpu-model
	[[ -s $file ]] && return

	say "Downloading $source_model (270 MB) and converting it to $file."
	python_env gguf "${converter_packages[@]}"
	mkdir -p "$folder"
	partial=$file.partial
	trap 'rm -f "$partial"' EXIT
	quietly cpu-model "$tools/gguf/bin/python" "$repo/scripts/convert_model.py" \
		--revision "$revision" --cache "$tools/hub" "$source_model" "$partial"
	mv "$partial" "$file"
}

main "$@"
