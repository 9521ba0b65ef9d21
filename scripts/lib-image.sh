# shellcheck shell=bash disable=SC2154 # lib.sh sets $tools.
# Packing an image from files on this machine, for when no registry answers. Source it after lib.sh.

have_image() { docker image inspect "$1" >/dev/null 2>&1; }

# new_root NAME sets $root to an empty file system that is removed when the script ends. Hold NAME's lock.
new_root() {
	root=$tools/$1.root
	rm -rf "$root"
	trap 'rm -rf "$root"' EXIT
	mkdir -m 755 "$root"
	mkdir -m 1777 "$root/tmp"
	mkdir "$root/etc" "$root/root"
	echo 'root:x:0:0:root:/root:/bin/sh' >"$root/etc/passwd"
	echo 'root:x:0:' >"$root/etc/group"
}

# libraries_of FILE... prints the path of every shared library that the files link to.
libraries_of() {
	ldd "$@" | sed -n 's|^\t\(.* => \)\{0,1\}\(/.*\) (0x[0-9a-f]*)$|\2|p' | sort -u
}

# add_host_files copies the files named on standard input to the same paths in $root.
add_host_files() { xargs -d '\n' cp --dereference --parents --target-directory "$root"; }

# add_c_library adds the one thing that conda packages and wheels do not bring.
add_c_library() {
	local libc
	libc=$(libraries_of /bin/sh | grep '/libc\.so')
	{
		libraries_of /bin/sh
		printf '%s\n' "${libc%/*}"/lib{dl,m,mvec,nss_files,pthread,resolv,rt,util}.so.[0-9]
	} | add_host_files
}

# pack_image IMAGE BUILT_FROM [INSTRUCTION...] makes an image of $root.
# The name is given last, since Docker also accepts an archive that tar could not finish.
pack_image() {
	local image=$1 changes=(--change "LABEL club.local-build=\"$2\"") instruction id
	shift 2
	for instruction; do changes+=(--change "$instruction"); done
	id=$(tar --create --directory "$root" --owner 0 --group 0 . | docker import "${changes[@]}" -) &&
		docker tag "$id" "$image"
}
