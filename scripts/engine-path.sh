#!/usr/bin/env bash
# Usage: scripts/engine-path.sh NAME   such as vllm-0.29.0 or llama.cpp-b9222
# Prints the folder that holds an engine's programs, installing it on first use: vLLM from its makers' wheel
# (several gigabytes), llama.cpp from conda-forge.

source "$(dirname "$0")/lib.sh"

main() {
	case $#:${1:-} in
	1:vllm-[0-9]*) environment install_with_uv "$1" "vllm==${1#vllm-}" ;;
	1:llama.cpp-b[0-9]*) conda_env "$1" "llama.cpp=${1#*-b}=cpu*" ;;
	*) die "name one build of an engine" "Usage: scripts/engine-path.sh vllm-0.29.0" ;;
	esac
	echo "$tools/$1/bin"
}

# uv links files from its cache, so the versions share what they have in common.
install_with_uv() {
	local name=$1 uv=("$tools/uv/bin/uv" --cache-dir "$tools/uv-cache" --system-certs)
	shift
	python_env uv uv==0.13.15
	say "Installing $* from PyPI in $tools/$name."
	quietly "$name" "${uv[@]}" venv --python "$tools/uv/bin/python" "$tools/$name"
	quietly "$name" "${uv[@]}" pip install --python "$tools/$name/bin/python" "$@"
}

main "$@"
