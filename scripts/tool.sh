#!/usr/bin/env bash
# Usage: scripts/tool.sh NAME [ARGS...]   runs a pinned developer tool, installing it on first use
#        scripts/tool.sh --path NAME      installs it likewise and prints where it is

source "$(dirname "$0")/lib.sh"

readonly usage="Usage: scripts/tool.sh NAME [ARGS...], or scripts/tool.sh --path NAME"

main() {
	if [[ ${1:-} == --path ]]; then
		(($# == 2)) || die "--path takes one tool's name" "$usage"
		install_tool "$2"
		echo "$tools/$2/bin/$2"
		return
	fi
	(($# > 0)) || die "no tool named" "$usage"
	install_tool "$1"
	exec "$tools/$1/bin/$1" "${@:2}"
}

install_tool() {
	case $1 in
	docker-compose) conda_env "$1" docker-compose=5.5.1 ;;
	golangci-lint) conda_env "$1" golangci-lint=2.12.2 ;;
	goreleaser) conda_env "$1" goreleaser=2.11.2 ;;
	govulncheck) environment install_from_go "$1" golang.org/x/vuln/cmd/govulncheck@v1.10.0 ;;
	shellcheck) conda_env "$1" shellcheck=0.11.0 ;;
	# mypy reads the types of what the code imports.
	mypy) python_env "$1" mypy==2.5.0 "${converter_packages[@]}" ;;
	ruff) python_env "$1" ruff==0.17.8 ;;
	*) die "unknown tool $1" "Choose docker-compose, golangci-lint, goreleaser, govulncheck, mypy, ruff or shellcheck." ;;
	esac
}

install_from_go() {
	say "Building $2 in $tools/$1."
	GOBIN=$tools/$1/bin quietly "$1" go install "$2"
}

main "$@"
