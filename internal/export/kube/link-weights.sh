#!/bin/sh
# Usage: link-weights.sh [REPOSITORY REVISION FILE LINK]...
# Points each LINK at the folder of a Hugging Face cache that holds FILE, which may be empty.
set -eu

while [ $# -gt 0 ]; do
	repository=$1 commit=$2 file=$3 link=$4
	shift 4
	if [ -f "$repository/refs/$commit" ]; then commit=$(cat "$repository/refs/$commit"); fi
	snapshot=$repository/snapshots/$commit
	found=$snapshot/$file
	# A variant may name a file without its folder.
	if [ ! -e "$found" ] && [ -d "$snapshot" ]; then found=$(find "$snapshot" -name "$file" | head -n 1); fi
	if [ ! -e "$found" ]; then
		echo "$snapshot/$file was not downloaded; see the log of the container fetch-weights" >&2
		exit 1
	fi
	mkdir -p "$(dirname "$link")"
	ln -sfn "${found%/*}" "$link"
done
