#!/usr/bin/env bash
# Gets helm, unless PATH has it. Run it through `make helm`.
set -euo pipefail
source scripts/lib.sh

get_helm
instruct
