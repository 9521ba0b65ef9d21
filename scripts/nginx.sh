#!/usr/bin/env bash
# Usage: scripts/nginx.sh
# Prints the path of nginx, which the gateway's benchmarks compare with. Installs Debian's only as root.

source "$(dirname "$0")/lib.sh"

# Debian keeps nginx in sbin, which is not on every PATH.
PATH=$PATH:/usr/sbin:/sbin

main() {
	(($# == 0)) || die "unexpected argument $1" "Usage: scripts/nginx.sh"
	have nginx || install_nginx
	command -v nginx
}

install_nginx() {
	if ((EUID != 0)) || ! have apt-get; then
		die "nginx is not installed" "On Debian or Ubuntu, run: sudo $(printf %q "$repo/scripts/nginx.sh")" \
			"Elsewhere, see https://nginx.org/en/docs/install.html"
	fi
	lock nginx
	have nginx && return
	# The package would start a web server on port 80, now and at every boot.
	if have systemctl; then quietly nginx-mask systemctl mask nginx.service; fi
	apt_install nginx-light
	if have systemctl; then quietly nginx-unmask systemctl unmask nginx.service; fi
	quietly nginx-disable update-rc.d nginx disable
	quietly nginx-stop service nginx stop
}

main "$@"
