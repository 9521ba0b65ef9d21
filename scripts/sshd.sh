#!/usr/bin/env bash
# Usage: scripts/sshd.sh
# Prints the path of sshd, which the tests of --host start on loopback. Installs Debian's only as root.

source "$(dirname "$0")/lib.sh"

# Debian keeps sshd in sbin, which is not on every PATH.
PATH=$PATH:/usr/sbin:/sbin

main() {
	(($# == 0)) || die "unexpected argument $1" "Usage: scripts/sshd.sh"
	have ssh || apt_install openssh-client
	have sshd || install_server
	# Run by root, sshd wants the folder that its system service would make.
	((EUID != 0)) || mkdir -p /run/sshd
	command -v sshd
}

install_server() {
	need_root openssh-server
	lock sshd
	have sshd && return
	# The package would listen on port 22, now and at every boot. Its service reads this file.
	mkdir -p /etc/ssh
	echo "Written by club's scripts/sshd.sh. Remove this file to let the ssh service start." >/etc/ssh/sshd_not_to_be_run
	if have systemctl; then quietly sshd-mask systemctl mask ssh.service ssh.socket; fi
	apt_install openssh-server
	if have systemctl; then
		quietly sshd-unmask systemctl unmask ssh.service ssh.socket
		quietly sshd-disable systemctl disable ssh.service ssh.socket
	fi
	quietly sshd-disable update-rc.d ssh disable
}

need_root() {
	if ((EUID != 0)) || ! have apt-get; then
		die "$1 is not installed" "On Debian or Ubuntu, run: sudo $(printf %q "$repo/scripts/sshd.sh")" \
			"Elsewhere, install your system's OpenSSH packages."
	fi
}

main "$@"
