#!/usr/bin/env bash
# Usage: scripts/catalogs.sh [NAME...]   such as vllm-0.29.0 or llama.cpp-b9222; by default all that there are
# Writes the embedded flag catalogs from the engines' own parsers.

source "$(dirname "$0")/lib.sh"

readonly engines=$repo/internal/engine

main() {
	local name engine bin catalog
	(($# > 0)) || set -- "$engines"/*/catalogs/*.json
	cd "$repo"
	for name; do
		name=$(basename "$name" .json)
		engine=${name%-*}
		bin=$(scripts/engine-path.sh "$name")
		say "Asking $name for its flags."
		catalog=$(PATH=$bin:$PATH go run ./internal/engine/cmd/catalog "$engine")
		# An engine's folder is its name without dots.
		printf '%s\n' "$catalog" >"$engines/${engine//./}/catalogs/$name.json"
	done
}

main "$@"
