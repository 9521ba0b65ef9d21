# shellcheck shell=bash disable=SC2034 # The variables are for the scripts that source this.
# What the set-up scripts share. Source it; it runs nothing by itself.

set -euo pipefail

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}
tools=${CLUB_TOOLS:-$cache/club-dev}

readonly log_lines_shown=30

# What convert_model.py imports.
readonly converter_packages=(gguf==0.19.0 huggingface-hub==1.33.0 safetensors==0.8.0)

say() { printf '%s\n' "$@" >&2; }

# die WHAT [NEXT_STEP...]
die() {
	say "error: $1"
	shift
	(($# == 0)) || printf '  %s\n' "$@" >&2
	exit 1
}

have() { command -v "$1" >/dev/null; }

# quietly NAME COMMAND... keeps the command's output in a log, and shows its end on failure.
quietly() {
	local name=$1 log=$tools/logs/$1.log
	shift
	mkdir -p "$tools/logs"
	"$@" >"$log" 2>&1 || fail_with_log "step $name failed" "$log"
}

# fail_with_log WHAT LOG
fail_with_log() {
	tail -n "$log_lines_shown" "$2" >&2
	die "$1" "The whole log is in $2. Fix the cause and run the same command again."
}

# lock NAME makes other runs wait until this shell, or subshell, ends.
lock() {
	mkdir -p "$tools/locks"
	exec {lock_fd}>"$tools/locks/$1"
	flock --nonblock "$lock_fd" && return
	say "Waiting for another run that is setting up $1."
	flock "$lock_fd"
}

# variant_value VARIANT KEY prints a top-level plain value of a built-in variant.
variant_value() {
	local file=$repo/variants/$1.yaml
	sed -n "s/^$2: *\([^[:space:]]*\).*/\1/p" "$file" | grep . || die "$file has no $2"
}

# apt_install PACKAGE... installs Debian packages as root, and else says how to. Runs take turns.
apt_install() (
	if ((EUID != 0)) || ! have apt-get; then
		die "$* is not installed" "On Debian or Ubuntu, run: sudo apt-get update && sudo apt-get install $*"
	fi
	lock apt
	say "Installing $* with apt-get."
	quietly apt-update apt-get update
	DEBIAN_FRONTEND=noninteractive quietly apt-install \
		apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=120 "$@"
)

# conda_env NAME PACKAGE... installs conda-forge packages in $tools/NAME.
conda_env() { environment install_from_conda "$@"; }

# python_env NAME PACKAGE... installs PyPI packages in $tools/NAME.
python_env() { environment install_from_pypi "$@"; }

# Environments cannot be moved into place, so the list of packages, written last, marks one as whole.
environment() (
	local install=$1 name=$2 prefix=$tools/$2
	shift 2
	holds "$prefix" "$@" && return
	lock "$name"
	holds "$prefix" "$@" && return
	rm -rf "$prefix"
	"$install" "$name" "$@"
	printf '%s\n' "$*" >"$prefix/.packages"
)

holds() { [[ -f $1/.packages && $(<"$1/.packages") == "${*:2}" ]]; }

install_from_conda() {
	local name=$1
	shift
	need_micromamba "$*"
	say "Installing $* from conda-forge in $tools/$name."
	quietly "$name" conda_create "$tools/$name" "$@"
}

need_micromamba() {
	have micromamba || die "micromamba is needed to install $1" \
		"Get it from https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html and put it on PATH."
}

conda_create() { micromamba create --yes --override-channels --channel conda-forge --prefix "$@"; }

install_from_pypi() {
	local name=$1
	shift
	python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null ||
		die "Python 3.10 or later, with venv, is needed to install $*" \
			"On Debian or Ubuntu: sudo apt-get install python3 python3-venv"
	say "Installing $* from PyPI in $tools/$name."
	quietly "$name" python3 -m venv "$tools/$name"
	quietly "$name" "$tools/$name/bin/pip" install --no-compile "$@"
}
