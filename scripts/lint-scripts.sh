#!/usr/bin/env bash
# Usage: scripts/lint-scripts.sh
# Lints the shell and Python scripts, and reports every tool's findings before it fails.

source "$(dirname "$0")/lib.sh"

cd "$repo"
status=0
lint() { scripts/tool.sh "$@" || status=1; }

lint shellcheck --external-sources --source-path=SCRIPTDIR scripts/*.sh internal/export/kube/*.sh .ci/run
lint ruff check --quiet --no-cache --config scripts/ruff.toml scripts patches internal
lint ruff format --quiet --no-cache --config scripts/ruff.toml --diff scripts patches internal
lint mypy --strict --no-error-summary --cache-dir "$tools/mypy/cache" scripts internal/patch internal/export/kube
# The probes import vLLM and torch, which are too large to install for their types.
lint mypy --strict --no-error-summary --cache-dir "$tools/mypy/cache" --ignore-missing-imports patches/testdata/probe
exit "$status"
