#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helper
load streams

@test "-x gives every column, under a header, quoted where it must be" {
	same "$(histogram | fmt -x, | sed -n '1p; $p')" 'overhead,samples,period,event,dso,sym,overhead_sys,overhead_us
15.000000,300,75000000,cpu-clock,libz.so.1,"Map<int, long>::get",0,15.000000'
	same "$(table 'a|b' 'text|text' 'x"y|one\ntwo' '\xff\\|' | fmt -x, --no-header)" $'"x""y","one\ntwo"\n\xff\\,'
	same "$(table 'a|b' 'text|text' 'x|y\tz' | fmt -x '\t')" $'a\tb\nx\t"y\tz"'
	same "$(table 'a|b' 'text|real' 'x|1.5' | fmt -x . --no-header)" 'x."1.5"'
	same "$(table 'a|b' 'text|int' 'x|1' | fmt --field-separator ' :: ')" $'a :: b\nx :: 1'
}

@test "-F with -x keeps the event and the keys, and a row of nothing" {
	same "$(histogram | fmt -x, -F sample,sym | head -2)" $'samples,sym,event,dso\n900,deflate,cpu-clock,libz.so.1'
	same "$(table 'a|b' 'text|int' '|1' | fmt -x, -F a)" $'a\n""'
}

@test "text that a spreadsheet would run is guarded, and a number never" {
	table 'name|n' 'text|int' '=1+1|-5' '-x|=2' >risky
	same "$(fmt -x, --no-header risky)" $'\'=1+1,-5\n\'-x,\'=2'
	same "$(fmt -x, --no-header --no-guard risky)" $'=1+1,-5\n-x,=2'
}

@test "-x keeps control characters from a terminal" {
	table name text '\x1b[2J' >risky
	same "$(at_terminal 80 'fmt -x, --no-header risky')" '\x1b[2J'
}

@test "sections share a header while their columns agree" {
	run -0 --separate-stderr fmt -x, <(table a int 1 && table a int 2 && table b int 3)
	same "$output" $'a\n1\n2\nb\n3'
	contains "$stderr" "the columns change here"
}

@test "--json is valid whatever the values" {
	table 'n|at|name|stack' 'real|hex|text|text' '-1.5e3|0x1f|a\n"b"\xff|x`a\x3bb;x`c' '007|||' >odd
	same "$(fmt --json odd)" '{"n":-1.5e3,"at":"0x1f","name":"a\n\"b\"\\xff","stack":"x`a\\x3bb;x`c"}
{"n":"007","at":null,"name":null,"stack":null}'
	same "$(histogram | fmt --json | jq -s 'map(.samples) | add')" 1990
}

@test "--folded adds up periods by name" {
	same "$(mixed_samples | fmt --folded)" "\
app;main;script;script 20
app;main;work;read;sys_read 10
app;main;work;tiny 55
other;[truncated];[libc.so.6] 15"
	same "$(fmt --folded -n --reverse -F stack <(mixed_samples) <(mixed_samples) | tail -1)" "tiny;work;main 4"
}

@test "--folded keeps odd names whole, and a sample with no stack" {
	same "$(samples 'a;b\n|e|1|x`f\x3bg' 'c|e|2|' | fmt --folded)" $'a\\x3bb\\n;f\\x3bg 1\nc;leaf 2'
}

@test "events are never added together" {
	samples 'app|cycles|5|a`main' 'app|faults|7|a`main' >two
	run -0 --separate-stderr fmt --folded two
	same "$output" $'cycles;app;main 5\nfaults;app;main 7'
	contains "$stderr" "2 events"
	same "$(fmt --flame two | grep -c '<title>main (a): 100.00%')" 2
}

@test "stacks come from a histogram too, which says what its limits hid" {
	printf '%s\n' '#pmupipe|1|histogram' '#keys|host|stack' '#fields|samples|period|event|host|stack' \
		'#types|int|int|text|text|text' '#total|event=e|depth=0|hidden_rows=1|hidden_period=10' \
		'3|30|e|web1|a`main;a`f' '#end' | tabs >by-stack
	run -0 --separate-stderr fmt --folded by-stack
	same "$output" "web1;main;f 30"
	contains "$stderr" "left out 25.00% of e"
}

@test "input that has no stacks names the cure" {
	run -2 fmt --flame <(histogram)
	contains "$output" "histo -s stack"
	run -2 fmt --folded <(samples | sed 's/stack/other/')
	contains "$output" "pmu-sample -g"
	run -2 fmt --pprof <(samples | sed 's/sym$/other/')
	contains "$output" "put symbolize in front"
	run -1 fmt --folded <(samples 'a|e|many|a`f')
	contains "$output" ':5: "many" is not a valid period'
	run -1 fmt --folded <(samples "a|e|1|$(seq -s ';' 5000)")
	contains "$output" "more than 4096 frames"
}

@test "a flame graph's frames are as wide as their periods" {
	run -0 fmt --flame <(mixed_samples)
	contains "$output" 'x="20.00000%" width="65.00000%" y="32" height="15"><title>work (app): 65.00%, 3 samples, total 65 ns'
	contains "$output" '<title>tiny (app, inlined): 55.00%'
	contains "$(mixed_samples | fmt --flame --reverse)" 'width="55.00000%" y="64" height="15"><title>tiny'
}

@test "a flame graph is sound XML whatever the names, the depth or the emptiness" {
	parse() { python3 -c 'import sys, xml.dom.minidom as d; d.parse(sys.stdin.buffer)'; }
	samples $'<script>&]]>|e|1|a`\\x00\\xff\xef\xbf\xbf"' | fmt --flame >odd.svg
	parse <odd.svg
	same "$(grep -c '<script>' odd.svg)" 1
	samples "a|e|1|$(seq -s ';' 4096)" | fmt --flame | parse
	samples 'a|e|0|a`f' | fmt --flame | parse
	samples | fmt --flame | parse
}

@test "pictures are not dumped on a terminal" {
	mixed_samples >stream
	run -2 at_terminal 80 'fmt --pprof stream'
	contains "$output" "add > FILE"
	fmt --pprof stream | zcat | grep -qa sys_read
}

@test "--from renders a file as a spreadsheet saves it" {
	local expected=$'name    n\nx, y    1\nz     200'
	same "$(printf 'name,n\n"x, y",1\nz,200\n' | fmt --from csv)" "$expected"
	same "$(printf '\xef\xbb\xbfname;n\r\nx, y;1\r\n\r\nz;200' | fmt --from csv)" "$expected"
	same "$(printf 'name\tn\nx, y\t1\nz\t200\n' | fmt --from tsv)" "$expected"
	run -2 fmt --from xls
}

@test "what -x writes, --from reads back" {
	table 'name|n|stack' 'text|int|text' '=a\n"b",\xff\\|-1|x`a\x3bb;x`c' ' c ||x`d' >odd
	same "$(fmt -x, odd | fmt --from csv --json)" "$(fmt --json odd)"
}

@test "the values in a long plain record are treated as those in any other" {
	local long=a_name_that_is_longer_than_any_one_lane value
	for value in =1 +a -a @a "'a" ' a' 'a ' a,b 'a"b' 'a\tb' é '' "$long$long"; do
		same "$(table 'a|b' 'text|text' "$long|$value" | fmt -x, --no-header | cut -d, -f2-)" \
			"$(table 'a|b' 'text|text' "é|$value" | fmt -x, --no-header | cut -d, -f2-)"
	done
}

@test "live histograms, which overlap, are not added up" {
	run -1 fmt --folded <(mixed_samples | histo -d 0 -s stack)
	contains "$output" "leave -d out"
}
