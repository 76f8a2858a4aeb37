#!/usr/bin/env bash
# Prints how many statements an update runs in each stream of the Engine benchmark.
# Unlike a time, that does not depend on the machine. Work in the standard library is not counted.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go test -c -o "$work/bench" -covermode=count -coverpkg=./internal/...,github.com/tidwall/gjson ./test/bench

# count NAME PLAYS prints the statements of a whole run, and the updates in one play.
count() {
	"$work/bench" -test.run '^$' -test.bench "^BenchmarkEngine\$/$1\$" -test.benchtime 1x \
		-plays "$2" -test.coverprofile "$work/counters" >"$work/report" || {
		cat "$work/report" >&2
		return 1
	}
	awk 'NR > 1 { sum += $2 * $3 } END { printf "%.0f ", sum }' "$work/counters"
	grep -Eo '[0-9]+ updates/play' "$work/report"
}

for name in {probes,rollouts,daemonset}/pods={15000,150000}; do
	# The difference leaves out the setting up, and the first play's filling of indexes.
	once=$(count "$name" 1)
	thrice=$(count "$name" 3)
	read -r few updates _ <<<"$once"
	read -r many _ <<<"$thrice"
	printf '%-24s %d\n' "$name" $(((many - few) / (2 * updates)))
done
