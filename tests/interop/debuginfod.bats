#!/usr/bin/env bats
# symbolize --debuginfod, against a server on loopback.
load ../helper
load ../symbolize

setup() {
	enter_scratch
	export HOME=$PWD/home DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
	unset DEBUGINFOD_URLS
	stripped
	profile lib.so idle hot >raw
	id=$(build_id lib.so)
	install -D lib.debug "served/buildid/$id/debuginfo"
	install -D lib.so "served/buildid/$id/executable"
	# The protocol is plain GETs of these paths; debuginfod(8) itself cannot be kept to loopback.
	start sh -c 'exec python3 -u -m http.server -b 127.0.0.1 -d served 0 >log 2>&1'
	await grep -q port log
	url=http://127.0.0.1:$(awk '/port/ { print $6; exit }' log)
}

@test "nothing is fetched unless the option asks for it" {
	[[ $(DEBUGINFOD_URLS=$url syms --srcline raw) == 'idle 0x'* ]]
	lacks "$(cat log)" GET
}

@test "a debug file is fetched for names and for lines" {
	same "$(DEBUGINFOD_URLS=$url symbolize --debuginfod --srcline raw | columns sym srcline)" $'idle <stdin>:1\nhot <stdin>:2'
}

@test "a missing binary is fetched" {
	rm lib.so
	same "$(syms --debuginfod="$url" raw)" 'idle hot'
}

@test "a file of another build is refused, with a warning" {
	stripped -O0 && cp "served/buildid/$id/executable" lib.so
	cp lib.debug "served/buildid/$id/debuginfo"
	run -0 symbolize --debuginfod="$url" raw
	contains "$output" 'debuginfod has sent another build'
	lacks "$output" $'\thot\t'
}

@test "a file that the server lacks stays unnamed, quietly" {
	rm -r served/buildid
	run -0 --separate-stderr symbolize --debuginfod="$url" raw
	# shellcheck disable=SC2154
	same "$stderr" ''
	contains "$output" 'is stripped'
}
