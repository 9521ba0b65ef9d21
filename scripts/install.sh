#!/usr/bin/env bash
# Usage: scripts/install.sh install|uninstall PREFIX
# Puts bin/club, its man pages and its shell completions under PREFIX, or removes them.

source "$(dirname "$0")/lib.sh"

readonly usage="Usage: scripts/install.sh install|uninstall PREFIX"

main() {
	(($# == 2)) || die "an action and a prefix are needed" "$usage"
	prefix=$(realpath --canonicalize-missing --no-symlinks -- "$2")
	case $1 in
	install) install_club ;;
	uninstall) uninstall_club ;;
	*) die "unknown action $1" "$usage" ;;
	esac
}

install_club() {
	share=$(mktemp -d)
	trap 'rm -rf "$share"' EXIT
	go -C "$repo" run ./internal/cli/cmd/manual "$share"

	install -D "$repo/bin/club" "$prefix/bin/club" ||
		die "cannot install in $prefix" "Choose a folder of your own: make install PREFIX=\$HOME/.local"
	remove_shared_files # An older version may have had other pages.
	find "$share" -type f -printf '%P\n' | while read -r file; do
		install -D -m 644 "$share/$file" "$prefix/share/$file"
	done
	say "Installed $prefix/bin/club, with man pages and completions."
	[[ :$PATH: == *":$prefix/bin:"* ]] || say "It is not on your PATH yet. Run: export PATH=$(printf %q "$prefix/bin"):\$PATH"
}

uninstall_club() {
	[[ -e $prefix/bin/club ]] || die "club is not installed in $prefix" "Give the prefix that it was installed with: make uninstall PREFIX=FOLDER"
	remove_shared_files
	rm "$prefix/bin/club"
	say "Removed club from $prefix. Your settings, weights and containers are untouched."
}

remove_shared_files() {
	rm -f "$prefix"/share/{man/man1/club{,-*}.1,bash-completion/completions/club,fish/vendor_completions.d/club.fish,zsh/site-functions/_club}
}

main "$@"
