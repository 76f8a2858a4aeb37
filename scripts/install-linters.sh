#!/usr/bin/env bash
# Gets the linters, unless PATH has them. Run it through `make lint`.
set -euo pipefail
source scripts/lib.sh

golangci_lint=2.12.2

if [[ -n $(missing golangci-lint shellcheck) ]] && have micromamba; then
	conda_install linters "golangci-lint=$golangci_lint" shellcheck
	expose "$TOOLS/linters/bin" golangci-lint shellcheck
fi
if ! have golangci-lint; then
	GOBIN=$TOOLS/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint"
fi
from_debian shellcheck=shellcheck
instruct
