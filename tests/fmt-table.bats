#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helper
load streams

@test "a histogram is an aligned table under its event's total" {
	run -0 --separate-stderr fmt <(histogram)
	same "$output" "\
# cpu-clock: 2,000 samples, total 500 ms
# Below the limit: 1 row (0.50%)
#
# Overhead  Shared Object      Symbol
    45.00%  libz.so.1          [.] deflate
    39.50%  [kernel.kallsyms]  [k] clear_page
    15.00%  libz.so.1          [.] Map<int, long>::get"
	same "$stderr" ""
}

@test "in a hierarchy a parent includes the rows that a limit hid" {
	same "$(histogram | fmt -H -n --no-header)" "\
  60.50%  1210  libz.so.1
  45.00%   900     [.] deflate
  15.00%   300     [.] Map<int, long>::get
  39.50%   790  [kernel.kallsyms]
  39.50%   790     [k] clear_page"
}

@test "a hierarchy is never guessed" {
	run -1 fmt -H <(histogram | grep -v depth=1)
	contains "$output" "no #total line for its parent"
	run -2 fmt -H <(mixed_samples)
	contains "$output" "put histo in front"
}

titles() { grep '^# ' | tail -1 | tr -s ' '; }

@test "-F picks and orders columns, and keys that it leaves out follow" {
	same "$(histogram | fmt -F symbol,sample | titles)" "# Symbol Samples Shared Object"
	same "$(histogram | fmt -F +overhead_sys,overhead_us --show-total-period | titles)" \
		"# Overhead sys usr Period Shared Object Symbol"
	histogram | sed '1a#view\tfields=period,sym' >chosen
	same "$(fmt chosen | titles)" "# Period Symbol Shared Object"
	same "$(fmt -F overhead chosen | titles)" "# Overhead Shared Object Symbol"
	run -2 fmt -F nosuch chosen
	contains "$output" 'no column "nosuch"; the input has overhead, samples,'
}

@test "-w cuts text and never a number" {
	same "$(histogram | fmt -w 2,6,0 --no-header | tail -1)" "  15.00%  libz.…  [.] Map<int, long>::get"
	same "$(table 'a|b' 'text|int' '日本語|1' | fmt -w 4,3 --no-header)" "日…     1"
}

@test "wide and combining characters line up in any locale" {
	local accented=$'e\xcc\x81'
	same "$(table 'name|n' 'text|int' '日本語|1' "$accented|22" 'abc|333' | LC_ALL=C fmt)" "\
name      n
日本語    1
$accented        22
abc     333"
}

@test "names cannot drive the terminal, even from a stage that did not escape them" {
	same "$(table name text 'a\tb\\c' $'\e[2J\xff' '\x23x' | fmt --no-header)" 'a\tb\c
\x1b[2J\xff
#x'
}

@test "a terminal gets colour, bars and lines that fit it" {
	histogram | sed "s/deflate/deflate_$(printf 'x%.0s' {1..200})_end/" >long
	contains "$(at_terminal 70 'fmt long')" $'\e[31m45.00%\e[m'
	run -0 at_terminal 70 'NO_COLOR=1 fmt long'
	lacks "$output" $'\e'
	contains "$output" "45.00%  ███▋"
	[[ $output =~ deflate_x+…x+_end ]]
	same "$(wc -L <<<"$output")" 70
	lacks "$(fmt long)" "…"
}

two_events() {
	tabs <<-END
		#pmupipe|1|histogram
		#view|$1
		#keys|pid
		#fields|overhead|samples|period|event|pid
		#types|real|int|int|text|int
		#comm|pid=7|name=gzip
		#total|event=cycles|depth=0|samples=4|period=4000
		75|3|3000|cycles|7
		25|1|1000|cycles|8
		#total|event=faults|depth=0|samples=1|period=1
		100|1|1|faults|8
		#end
	END
}

@test "each event has its own table, and a process its name" {
	same "$(two_events "" | fmt)" "\
# cycles: 4 samples, total 4,000
#
# Overhead  Pid:Command
    75.00%  7:gzip
    25.00%  8

# faults: 1 sample
#
# Overhead  Pid:Command
   100.00%  8"
}

@test "a group's events stand side by side" {
	same "$(two_events 'group=1|sort_event=faults' | fmt | tail -3)" "\
# cycles   faults  Pid:Command
  25.00%  100.00%  8
  75.00%        -  7:gzip"
}

# graphed STYLE LINE...: a row with those lines, and one without.
graphed() {
	printf '%s\n' '#pmupipe|1|histogram' "#callgraph|$1" '#keys|sym' \
		'#fields|overhead|event|sym|children' '#types|real|text|text|real' \
		'10|e|main|100' '#row|event=e|key1=main' "${@:2}" '5|e|idle|5' '#end' | tabs
}

@test "a call graph goes under its row, and indents only at forks" {
	graphed mode=graph '#call|depth=1|share=100|period=100|frame=a`main' \
		'#call|depth=2|share=60|period=60|frame=a`work' \
		'#call|depth=3|share=60|period=60|frame=a`tiny`i' \
		'#call|depth=4|share=9.5|period=9|frame=a`leaf``a.c:3' \
		'#call|depth=2|share=30|period=30|frame=a`rest' >graph
	same "$(fmt graph | tail -n +3)" '# Children    Self  Symbol
   100.00%  10.00%  main
            100.00% main
            |- 60.00% work
            |         tiny (inlined)
            |   9.50% leaf a.c:3
            `- 30.00% rest

     5.00%   5.00%  idle'
	lacks "$(sed '/^10\t/d; /^#types/a1\te\tother\t1' graph | fmt)" work
	sed -i /depth=3/d graph
	run -1 fmt graph
	contains "$output" "graph:10: this #call has no parent"
}

@test "whole chains are flat or folded" {
	local chain='#chain|share=60|samples=6|period=600|stack=a`main;a`work'
	contains "$(graphed 'mode=folded|value=count' "$chain" | fmt)" " 6 main;work"
	contains "$(graphed mode=flat "$chain" | fmt)" $' 60.00% main\n                    work\n'
}

@test "samples are listed with their stacks, innermost first" {
	same "$(samples 'app|cpu-clock|5|app`main;app`leaf' 'app|cpu-clock|5|0x10;0xff`k' | fmt)" "\
comm  event      period  dso  sym
app   cpu-clock       5  app  leaf
        leaf
        main
app   cpu-clock       5  app  leaf
        0xff
        0x10"
}

@test "a live stream is shown before it ends, in every streaming format" {
	local option
	for option in --no-header '-x,' --json; do
		rm -f feed shown && mkfifo feed
		start sh -c "exec fmt $option <feed >shown"
		exec 4>feed
		table name text first | sed '$d' >&4
		await grep -q first shown
		echo '#end' >&4
		exec 4>&-
		wait "$PID"
	done
}

@test "the titles come again when a live column widens" {
	mkfifo feed
	start sh -c 'exec fmt <feed >shown'
	exec 4>feed
	table 'a|b' 'text|int' 'x|1' | sed '$d' >&4
	await grep -q x shown
	printf 'wider\t2\n#end\n' >&4
	exec 4>&-
	wait "$PID"
	same "$(<shown)" $'a  b\nx  1\na      b\nwider  2'
}

@test "an option that means nothing in a format is refused" {
	run -2 pmu-fmt -H --json
	contains "$output" "--hierarchy does not go with --json"
	run -2 pmu-fmt --flame -x,
	run -2 pmu-fmt --reverse
	run -2 pmu-fmt -w 3,x
}

@test "live histograms are redrawn in place at a terminal, and appended elsewhere" {
	{ two_events delay=1 && two_events delay=1; } >live
	same "$(fmt live | grep -c '^# cycles')" 2
	lacks "$(fmt live)" $'\e'
	run -0 at_terminal '80 rows 6' 'fmt live'
	same "$(grep -c $'\e\\[H.*# cycles' <<<"$output")" 2
	contains "$output" 7:gzip
	lacks "$output" faults
}

annotated() {
	printf '%s\n' '#pmupipe|1|table' '#annotate' "#fields|share|samples|$1" "#types|real|int|$2" \
		'#function|event=e|dso=app|sym=work|samples=4|overhead=40' "${@:3}" '#end' | tabs
}

@test "an annotation has its instructions under their source lines" {
	annotated 'address|text|target|srcline|inlined|source' 'hex|text|text|text|text|text' \
		'0|0|0x10|push %rbp||a.c:1||\tint work()' '75|3|0x11|call 0x40|puts@plt|a.h:2|say|' \
		'25|1|0x16|ret||a.h:2|say|' >listing
	same "$(fmt -n listing)" "\
# work in app: 4 samples, 40.00% of e
#  Share  Samples  Address  Instruction
                            a.c:1  int work()
                      0x10      push %rbp
                            a.h:2 (in say)
  75.00%        3     0x11      call 0x40 <puts@plt>
  25.00%        1     0x16      ret"
	contains "$(at_terminal 80 'fmt listing')" $'\e[31m    call'
	same "$(fmt -F address --no-header listing | head -1)" "  0x10"
}

@test "an annotation by line keeps the source's indentation" {
	same "$(annotated 'srcline|source' 'text|text' '100|4|a.c:2|\tx++;' | fmt --no-header)" "  100.00%  a.c:2      x++;"
}

@test "a branch in a call graph has its predictions, aborts and cycles" {
	contains "$(graphed mode=graph '#call|depth=1|share=9|branches=8|predicted=87.5|aborts=1|cycles=12.25|frame=a`f' | fmt)" \
		"9.00% f (taken 8 times, predicted 87.50%, 1 abort, 12.3 cycles)"
}

@test "an event's table leaves out the keys that only other events have" {
	table 'event|next|bytes|never' 'text|text|text|text' 'switch|gzip|N/A|N/A' 'alloc|N/A|64|N/A' 'clock|N/A|N/A|N/A' |
		histo -s next,bytes,never | fmt >out
	same "$(grep Overhead out | tr -s ' ')" $'# Overhead next never\n# Overhead bytes never\n# Overhead next never'
}

@test "on a narrow terminal the bar goes before the last column does" {
	histogram >in
	run -0 at_terminal 36 'NO_COLOR=1 fmt in'
	contains "$output" $'\n    45.00%  libz.so.1    [.] deflate\n'
}
