#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helper
load streams

setup() {
	enter_scratch
	SYSTEM=$(PATH=/usr/bin:/bin command -v fmt)
	PATH=$BIN:/usr/bin:/bin
	seq -f 'word%g and more.' 20000 >prose
}

# alike COMMAND: the shell command gives the same bytes and status with ours and without.
alike() {
	same "$(bash -c "$1" 2>&1 | cksum; echo "${PIPESTATUS[0]}")" \
		"$(PATH=${SYSTEM%/*} bash -c "$1" 2>&1 | cksum; echo "${PIPESTATUS[0]}")"
}

@test "prose in files, pipes and redirections goes to the system's fmt" {
	alike 'fmt prose prose'
	alike 'fmt <prose'
	alike 'cat prose | fmt'
	alike 'fmt <(cat prose)'
	alike 'echo a | fmt <(echo b) - prose'
	alike '{ read -r first; fmt; } <prose'
	alike 'rm -f pipe; mkfifo pipe; echo short >pipe & fmt pipe'
	alike '{ printf "#pmu"; sleep 0.05; echo " is no stream"; } | fmt'
	alike 'printf "#pmu" | fmt'
}

@test "so do empty, missing and unreadable input" {
	alike 'fmt </dev/null'
	alike ': | fmt'
	alike 'fmt <&-'
	alike 'fmt nosuch prose'
	alike 'fmt .'
	alike 'set -o pipefail; fmt prose | head -1'
	run -1 pmu-fmt </dev/null
	contains "$output" "the input is empty"
}

@test "coreutils' options keep their meaning" {
	local options
	for options in '-w 60' -72 -s '-cut' '-p -x' '--prefix --json' --p=word '--s' '--width 30 -g 20' \
		'-w abc' -w --bogus '-- -x'; do
		alike "fmt $options <prose"
		alike "fmt prose $options"
	done
}

@test "so does what is typed at a terminal" {
	contains "$(printf 'one\ntwo\n\004' | at_terminal 80 'fmt -w 60')" "one two"
}

@test "an option that only we know keeps prose here" {
	run -1 fmt -x, prose
	contains "$output" "not a record stream"
	run -1 pmu-fmt prose
	contains "$(fmt --version)" pmupipe
}

@test "a stream is known however it arrives" {
	histogram >stream
	local expected
	expected=$(pmu-fmt -w 9 stream)
	same "$(fmt -w 9 stream)" "$expected"
	same "$({ head -c 4 stream; sleep 0.05; tail -c +5 stream; } | fmt -w 9)" "$expected"
	same "$({ printf '\xef\xbb\xbf'; sed 's/$/\r/' stream; } | fmt -w 9)" "$expected"
	mkfifo pipe
	start sh -c 'cat stream >pipe'
	same "$(fmt -w 9 pipe)" "$expected"
}

@test "links, copies and wrappers of ourselves on PATH make no loop" {
	mkdir link copy wrapper
	ln -s "$BIN/fmt" link/fmt
	cp "$BIN/fmt" copy/fmt
	printf '#!/bin/sh\nexec %s/fmt "$@"\n' "$BIN" >wrapper/fmt
	chmod +x wrapper/fmt
	local ours=$BIN:$PWD/link:$PWD/copy:$PWD/wrapper:$BIN
	same "$(timeout 20 env PATH="$ours:${SYSTEM%/*}" fmt prose | cksum)" "$("$SYSTEM" prose | cksum)"
	run -1 timeout 20 env PATH="$ours" fmt prose
	contains "$output" "not a record stream"
}

catches_interrupt() { (($(printf '0x%s' "$(awk '/^SigCgt/ { print $2 }' "/proc/$1/status")") & 2)); }

interrupt_while_waiting() {
	mkfifo feed
	start sh -c 'exec env --default-signal=INT fmt <feed >shown'
	exec 4>feed
	await grep -qx fmt "/proc/$PID/comm"
	await catches_interrupt "$PID"
	kill -INT "$PID"
}

@test "Ctrl-C before the first byte still prints the table" {
	interrupt_while_waiting
	histogram >&4
	exec 4>&-
	wait "$PID"
	contains "$(<shown)" deflate
}

@test "Ctrl-C before input that never comes ends it, as it would the system's" {
	local status=0
	interrupt_while_waiting
	exec 4>&-
	wait "$PID" || status=$?
	same "$status" 130
}
