#!/usr/bin/env bats
# Runs the commands of docs/fleet.md as they are written there.
load ../helper
load ../profiles

setup() {
	enter_scratch
	export PARALLEL_HOME=$SCRATCH/.parallel
	local seed=0 host
	for host in web1 web2 db; do
		HOST_NAME=$host random_profile $((++seed)) 500 | tee -a all | zstd -q >$host.samples.zst
	done
	documented '| histo >fleet.histogram'
}

# documented PART: runs the first command on the page that has PART in it.
documented() {
	local command
	command=$(grep -F -m1 -- "$1" "$ROOT/docs/fleet.md")
	bash -o pipefail -c "$command"
}

@test "parallel with histo as combiner and reducer equals one histo over all samples" {
	same "$(grep -v '^#' fleet.histogram)" "$(histo --no-children -s host,dso,sym all | grep -v '^#')"
	same "$(documented 'histo -s dso,sym --percent-limit 1' | grep -v '^#')" \
		"$(histo --no-children -s dso,sym --percent-limit 1 all | fmt | grep -v '^#')"
	contains "$(documented 'fleet.histogram | fmt -H')" web2
}

@test "a part that was cut short makes the whole incomplete" {
	zstdcat db.samples.zst | head -n 100 | zstd -q >cut.samples.zst
	run -1 bash -c "parallel 'zstdcat {} | histo -s sym' ::: *.samples.zst | histo | fmt"
}

@test "sqlite3 loads the rows, and histo reads its answers" {
	documented 'fmt -x, --no-guard'
	same "$(documented '.import --csv')" \
		"$(histo --no-children -s sym all | columns sym period | sort -k2,2nr | head -n 3 | tr ' ' '|')"
	same "$(documented 'sqlite3 -csv -header' | grep -v '^#' | sed 's/\[.\] //' | xargs)" \
		"$(histo --no-children -s sym all | fmt | grep -v '^#' | sed 's/\[.\] //' | xargs)"
}

@test "pprof reads the fleet's stacks" {
	documented 'fmt --pprof'
	run -0 go tool pprof -top -sample_index=cycles fleet.pb.gz
	contains "$output" "of $(histo -s event all | columns period | head -n 1) total"
	[[ $output =~ 100%\ +main ]]
}
