#!/usr/bin/env bats
# Names that follow the samples which need them.
load helper
load symbolize

gone() { line '#mmap' "pid=$1" start=0x1000 size=0x1000 offset=0x0 "build_id=${2:-abcdef12}" "path=/nowhere/gone$2"; }
told() { line '#sym' "file=${3:-abcdef12}" "start=$1" size=0x10 "name=$2"; }
late() { line '#sym' "pid=$1" start=0x1000 size=0x10 late=1 "${@:3}" "name=$2"; }

# Samples of another process, far more than any buffer holds.
filler() { yes "$(sample 9 0x1)" | head -40000; }

# crowd COUNT: so many programs, each with a file of its own and one sample.
crowd() {
	seq "$1" | awk -v OFS='\t' -v sample="$(sample 7 0x1001)" '{
		print "#mmap", "pid=7", "start=0x1000", "size=0x1000", "build_id=00" $1, "path=/nowhere/" $1
		print "#sym", "file=00" $1, "start=0x0", "size=0x10", "name=in_" $1
		print sample "\n#exit", "pid=7\n#forget", "file=00" $1 }'
}

# From a file, a pipe, and a pipe that delivers odd pieces: all must give the same bytes.
from_everywhere() {
	symbolize raw >named
	zstd -qc raw | zstdcat | symbolize | cmp - named
	dd if=raw bs=4093 status=none | symbolize | cmp - named
	same "$(grep -vc '^#' named)" "$(grep -vc '^#' raw)"
	columns pid sym <named | sed -n '/^9 /!s/^[0-9]* //p' | paste -sd' '
}

@test "a vanished file is named from lines that come much later" {
	{
		header && gone 1 && gone 2 1234abcd
		sample 1 0x1001 && filler
		told 0x0 first && filler
		sample 2 0x1001 && sample 1 0x1011 && sample 1 0x1fff && filler
		told 0x10 second && told 0x0 other 1234abcd && filler
		echo '#end'
	} >raw
	same "$(from_everywhere)" 'first other second [unknown]'
	contains "$(unnamed <named)" 'dso=gone samples=1 '
}

@test "the spool is used again after it has run out, and leaves no file" {
	{
		header
		for id in aa bb cc; do
			gone 1 $id && sample 1 0x1001 && filler && told 0x0 "in_$id" $id && filler
		done
		echo '#end'
	} >raw
	mkdir spool
	same "$(TMPDIR=$PWD/spool from_everywhere)" 'in_aa in_bb in_cc'
	same "$(ls -A spool)" ''
}

@test "names hold until they are withdrawn, and those that come anew outlast the withdrawal" {
	{
		header && gone 1 && told 0x0 first && sample 1 0x1001 && line '#exit' pid=1
		# The search for this file's name passes the lines below before their time.
		gone 2 1234abcd && sample 2 0x1001 && crowd 3000 | grep '^#'
		gone 1 && sample 1 0x1001 && line '#exit' pid=1 && line '#forget' file=abcdef12
		gone 1 && told 0x10 anew && sample 1 0x1011
		told 0x0 other 1234abcd && sample 2 0x1002 && echo '#end'
	} >raw
	same "$(from_everywhere)" 'first other first anew other'
}

@test "memory does not grow with the files that have come and gone" {
	named() { { header && crowd 200000 && echo '#end'; } | (ulimit -v 200000 && symbolize); }
	same "$(named | columns dso sym | awk '"in_" $1 == $2' | wc -l)" 200000
}

@test "of very many unnamed files the worst is listed, and all samples are counted" {
	{
		header && line '#run' clock=perf
		crowd 5000 | grep -v '^#sym'
		gone 1 && sample 1 0x1001 && sample 1 0x1002 && sample 1 0x1003
		crowd 5000 | grep -v '^#sym'
		sample 1 0x1001 && echo '#end'
	} | symbolize >named
	same "$(($(grep -oP '^#unnamed.*\tsamples=\K\d+' named | paste -sd+)))" 10004
	same "$(unnamed <named | head -2 | cut -d' ' -f2 | paste -sd' ')" 'dso=[others] dso=gone'
	contains "$(unnamed <named | grep gone)" 'samples=4 '
}

@test "names are not taken from the next section" {
	{
		header && gone 1 && sample 1 0x1001 && filler && echo '#end'
		header && gone 1 && sample 1 0x1001 && filler && told 0x0 found && echo '#end'
	} >raw
	same "$(from_everywhere)" '[unknown] found'
}

@test "a pending process is named by its late lines, as of each sample's time" {
	{
		header && line '#pending' pid=1 && line '#pending' pid=2
		NOW=1.0 sample 1 0x1001 && NOW=2.0 sample 1 0x1001 && NOW=2.5 sample 2 0x1001
		NOW=3.5 sample 1 0x1001 && filler
		late 1 early since=1.5 && late 1 reused since=3.0 && line '#exit' pid=1
		line '#fork' pid=1 && line '#pending' pid=1 && NOW=4.0 sample 1 0x1001
		late 1 successor && line '#exec' pid=1 && NOW=5.0 sample 1 0x1001 && filler
		late 2 loser && late 2 winner && echo '#end'
	} >raw
	same "$(from_everywhere)" '[unknown] early winner reused successor [unknown]'
}

@test "a pending process that was never sampled leaves nothing to the next of its pid" {
	{
		header && gone 3 && sample 3 0x1001
		line '#pending' pid=1 && late 1 unsampled && line '#exit' pid=1
		line '#pending' pid=1 && sample 1 0x1001 && late 1 sampled && echo '#end'
	} >raw
	same "$(from_everywhere)" '[unknown] sampled'
}

@test "input that stops short while symbolize looks ahead loses nothing" {
	{ header && gone 1 && sample 1 0x1001 && filler && printf half; } >raw
	run -1 --separate-stderr symbolize <(cat raw)
	same "$(grep -vc '^#' <<<"$output")" 40001
}

@test "a live stream flows on when a file's names never come, and takes them if they do" {
	mkfifo feed
	start sh -c 'exec symbolize <feed >named'
	exec 5>feed
	{ header && for pid in {10..59}; do gone "$pid" "ab$pid" && sample "$pid" 0x1001; done; } >start
	cat start >&5
	await grep -q 'goneab59.\[unknown\]' named
	{ told 0x0 at_last ab10 && sample 10 0x1001; } >&5
	await grep -q at_last named
	echo '#end' >&5
	exec 5>&-
	wait "$PID"
}

@test "a live stream waits for a pending process, with all before it written out" {
	mkfifo feed
	start sh -c 'exec symbolize <feed >named'
	exec 5>feed
	{ header && line '#pending' pid=1 && sample 9 0x1 && sample 1 0x1001; } >&5
	await grep -q unknown named
	{ late 1 compiled && line '#exit' pid=1; } >&5
	await grep -q compiled named
	echo '#end' >&5
	exec 5>&-
	wait "$PID"
}

@test "a spool that cannot be made is an error that gives the cure" {
	{ header && gone 1 && sample 1 0x1001 && filler && echo '#end'; } >raw
	run -1 --separate-stderr env TMPDIR=/nowhere symbolize <(cat raw)
	contains "${lines[-1]}" 'set TMPDIR'
}

@test "an imported recording has no late names, and so is never spooled" {
	{ header && line '#run' clock=perf && gone 1 && sample 1 0x1001 && filler && echo '#end'; } >raw
	TMPDIR=/nowhere symbolize <(cat raw) | cmp - <(symbolize raw)
}
