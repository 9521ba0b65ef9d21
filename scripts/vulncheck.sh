#!/usr/bin/env bash
# Usage: [VULNDB=module|URL] scripts/vulncheck.sh
# Looks for known vulnerabilities in the code that club calls. VULNDB=module is for a machine that reaches only a
# Go module proxy: it reads the reports in the module from which Go's database is built.

source "$(dirname "$0")/lib.sh"

database=${VULNDB:-https://vuln.go.dev}
if [[ $database == module ]]; then
	# Outside the repository, so that go.mod stays as it is.
	module=golang.org/x/vulndb@$(go -C / list -m -f '{{.Version}}' golang.org/x/vulndb@latest)
	go -C / mod download "$module"
	say "Reading the reports in $module."
	database=file://$(go env GOMODCACHE)/$module/data/osv
fi

cd "$repo"
exec scripts/tool.sh govulncheck -db "$database" ./cmd/club
