#!/usr/bin/env bash
# Usage: scripts/catalogs.sh [NAME...]   such as vllm-0.29.0 or llama.cpp-b9222; by default all that there are
# Writes the embedded flag catalogs from the engines' own parsers.

source "$(dirname "$0")/lib.sh"

readonly catalogs=$repo/internal/engine/flags/catalogs

main() {
	local name bin catalog
	(($# > 0)) || set -- "$catalogs"/*.json
	cd "$repo"
	for name; do
		name=$(basename "$name" .json)
		bin=$(scripts/engine-path.sh "$name")
		say "Asking $name for its flags."
		catalog=$(PATH=$bin:$PATH go run ./internal/engine/flags/cmd/catalog "${name%-*}")
		printf '%s\n' "$catalog" >"$catalogs/$name.json"
	done
}

main "$@"
