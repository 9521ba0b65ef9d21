#!/usr/bin/env bash
# Usage: scripts/docker-engine.sh
# Makes sure that a Docker engine answers. Uses the one that is there; installs and starts one only as root.

source "$(dirname "$0")/lib.sh"

readonly default_socket=/var/run/docker.sock
readonly answer_seconds=10
readonly start_seconds=90

# Without systemd this is likely a sandbox, so leave its firewall and routing alone.
# Ports published on 127.0.0.1 still work, and the engines need no way out.
readonly dockerd_flags=(--iptables=false --ip6tables=false --ip-forward=false --ip-masq=false --bridge=none)

# Debian keeps dockerd in sbin, which is not on every PATH.
PATH=$PATH:/usr/sbin:/sbin

main() {
	(($# == 0)) || die "unexpected argument $1" "Usage: scripts/docker-engine.sh"
	answers && return
	refuse_if_denied
	refuse_if_elsewhere
	refuse_unless_root

	lock docker-engine
	installed || install_engine
	answers || start_engine
	await_engine
}

# answers leaves what the client said in $reply.
answers() { reply=$(timeout "$answer_seconds" docker version --format '{{.Server.Version}}' 2>&1); }

installed() { have docker && have dockerd; }

has_systemd() { [[ -d /run/systemd/system ]]; }

# running NAME: whether a process has that name. The killed ones that nothing has reaped do not count.
running() { grep -qs "^[0-9]* ($1) [^ZX]" /proc/[0-9]*/stat; }

refuse_if_denied() {
	[[ ${reply,,} == *"permission denied"* ]] || return 0
	die "Docker is there, but $(id -un) is not allowed to use it" \
		"Run: sudo usermod -aG docker $(id -un)" \
		"Then log out and in again. Members of that group can act as root on this machine."
}

# Starting the system's engine does not help someone who has chosen another.
refuse_if_elsewhere() {
	local endpoint=${DOCKER_HOST:-}
	if [[ -z $endpoint ]] && have docker; then
		endpoint=$(docker context inspect --format '{{.Endpoints.docker.Host}}' 2>/dev/null) ||
			die "the chosen Docker context cannot be read" "Run: unset DOCKER_CONTEXT; docker context use default"
	fi
	case $endpoint in
	"" | "unix://$default_socket" | unix:///run/docker.sock) return ;;
	esac
	have docker || die "the docker command is needed to reach $endpoint" "See https://docs.docker.com/engine/install/"
	die "no Docker engine answers at $endpoint" \
		"Start that engine, or go back to this machine's own:" \
		"unset DOCKER_HOST DOCKER_CONTEXT; docker context use default"
}

refuse_unless_root() {
	((EUID != 0)) || return 0
	if ! installed; then
		die "Docker is not installed" \
			"On Debian or Ubuntu, run: sudo apt-get update && sudo apt-get install docker.io" \
			"Elsewhere, see https://docs.docker.com/engine/install/" \
			"Then run: sudo usermod -aG docker $(id -un)" \
			"Then log out and in again."
	elif has_systemd; then
		die "the Docker engine does not answer" "Run: sudo systemctl start docker"
	else
		die "the Docker engine does not answer" "Run: sudo $(printf %q "$repo/scripts/docker-engine.sh")"
	fi
}

install_engine() {
	have apt-get || die "Docker is not installed" "See https://docs.docker.com/engine/install/"
	# An engine from a snap or from Docker Desktop must not get a rival.
	! running dockerd || die "a Docker engine is running, but the docker command does not reach it" \
		"Put its docker command on PATH, or set DOCKER_HOST to its socket."
	apt_install docker.io
	# From Debian 13 on, the client is a package of its own.
	have docker || apt_install docker-cli
}

start_engine() {
	if running dockerd; then
		say "A Docker engine is running but does not answer yet; waiting up to $start_seconds seconds."
	elif has_systemd; then
		say "Starting Docker with systemctl."
		quietly docker-start systemctl start docker
	else
		say "Starting dockerd in the background, without touching the firewall. It logs to $tools/logs/dockerd.log."
		clear_leftovers
		start_detached
	fi
}

# A killed engine leaves pid files whose numbers may since have gone to other processes, and dockerd believes them.
clear_leftovers() {
	rm -f /var/run/docker.pid "$default_socket"
	running containerd ||
		rm -f /var/run/docker/containerd/containerd{.pid,.sock,.sock.ttrpc,-debug.sock} \
			/run/containerd/containerd.sock{,.ttrpc}
}

start_detached() {
	mkdir -p "$tools/logs"
	# The engine outlives this script, so it must not inherit the lock.
	setsid dockerd "${dockerd_flags[@]}" </dev/null >"$tools/logs/dockerd.log" 2>&1 {lock_fd}>&- &
	started=$!
}

await_engine() {
	local deadline=$((SECONDS + start_seconds))
	until answers; do
		if [[ -n ${started:-} ]] && ! kill -0 "$started" 2>/dev/null; then
			fail_with_log "dockerd stopped while starting" "$tools/logs/dockerd.log"
		fi
		((SECONDS < deadline)) || die "the Docker engine did not answer within $start_seconds seconds" \
			"The client says: ${reply//$'\n'/ }" \
			"Read its log (journalctl -u docker, or $tools/logs/dockerd.log) and restart it."
		sleep 0.2
	done
}

main "$@"
