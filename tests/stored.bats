#!/usr/bin/env bats
# Streams of version 1 keep opening. Those in tests/stored are runs of the acts workload, with the
# host, the date and the paths replaced. They never change; a new version adds files of its own.
load helper

@test "each stored stream gives its reports" {
	cd "$ROOT/tests/stored"
	sed -n 's/^\$ //p' reports | while read -r command; do
		echo "\$ $command"
		bash -o pipefail -c "$command" </dev/null 2>&1 || echo "status $?"
	done >"$SCRATCH/reports"
	diff -u reports "$SCRATCH/reports"
}
