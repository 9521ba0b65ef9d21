#!/usr/bin/env bash
# Usage: scripts/lint-scripts.sh
# Lints the shell and Python scripts, and reports every tool's findings before it fails.

source "$(dirname "$0")/lib.sh"

cd "$repo"
status=0
lint() { scripts/tool.sh "$@" || status=1; }

lint shellcheck --external-sources --source-path=SCRIPTDIR scripts/*.sh .ci/run
lint ruff check --quiet --no-cache scripts
lint ruff format --quiet --no-cache --diff scripts
lint mypy --strict --no-error-summary --cache-dir "$tools/mypy/cache" scripts
exit "$status"
