#!/usr/bin/env bats
load helper
load profiles

# shellcheck disable=SC2094 # the host has the name of its file
setup() {
	enter_scratch
	HOST_NAME=a random_profile 1 300 >a
	HOST_NAME=b random_profile 2 500 >b
	HOST_NAME=c random_profile 3 100 >c
}

parts() { for host in a b c; do histo "$@" "$host"; done; }

@test "histograms of parts merge into that of the whole, byte for byte" {
	local keys
	for keys in comm,dso,sym sym pid,tid,mode host,socket,date time,sym; do
		same "$(parts --no-children -s $keys | histo)" "$(histo --no-children -s $keys a b c)"
	done
}

@test "and by fewer keys, in several steps, with samples mixed in" {
	histo --no-children -s sym,pid,comm,cpu a b | histo -s pid,sym >ab
	same "$(histo --no-children -s pid ab c)" "$(histo --no-children -s pid a b c)"
	same "$(parts --no-children -s sym | histo -s host)" "$(histo --no-children -s host a b c)"
}

@test "parts by stack give exact children and call graphs" {
	same "$(parts -s +stack | histo -s dso,sym -g)" "$(histo -s dso,sym -g a b c)"
}

@test "children alone are left out with a note, or refused" {
	parts -s sym >merged
	histo merged >out
	contains "$(metadata note <out)" "histo -s +stack"
	same "$(grep -v '^#note' out)" "$(histo --no-children -s sym a b c)"
	run -2 histo --children merged
}

@test "rows lost to a limit or to awk are marked, and still count for the total" {
	profile '60 f' '30 g' '10 h' >in
	histo --no-children -s sym -E 2 in | histo | histo >out
	same "$(rows sym overhead <out)" "f 60,g 30"
	contains "$(metadata note <out)" "a row may be too small or absent"
	contains "$(metadata total <out)" "samples=3 period=100"
	same "$(histo --no-children -s sym in | awk '/^#/ || $5 == "g"' | histo | rows sym overhead)" "g 30"
}

@test "a line about a row that awk removed is not taken for another's" {
	profile '5 a:f' '5 kernel:f' '3 a:g' '1 kernel:g' | histo --no-children -s sym >in
	same "$(awk '/^#/ || $5 == "f"' in | sed '/key1=f/d' | histo -s sym --percentage relative | columns overhead_sys overhead_us)" \
		"35.714286 35.714286"
}

@test "what was filtered stays filtered" {
	same "$(parts --no-children -s sym -K | histo)" "$(histo --no-children -s sym -K a b c)"
}

@test "times merge into multiples of their step only" {
	parts --no-children -s time --time-quantum 200ms >merged
	same "$(histo --time-quantum 1s merged)" "$(histo --no-children -s time --time-quantum 1s a b c)"
	run -2 histo --time-quantum 300ms merged
	run -2 histo --time 1,2 merged
}

@test "weights of two kinds are not added" {
	histo --no-children -s sym --weight cpu a >by-cpu
	same "$(histo --weight cpu by-cpu)" "$(cat by-cpu)"
	run -1 histo -s sym by-cpu b
	contains "$output" "period here, and cpu before"
}

@test "a key that a histogram lacks is explained" {
	run -2 histo -s comm < <(parts -s sym)
	contains "$output" "only the keys that it was made by"
}
