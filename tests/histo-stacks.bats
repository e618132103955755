#!/usr/bin/env bats
# shellcheck disable=SC2016
load helper
load profiles

calls() {
	profile '10 main;parse' '20 main;parse;parse;parse;libc:malloc' '30 main;run;libc:malloc' \
		'40 main;run;libc:read;kernel:__x64_sys_read;kernel:copy'
}

# graph_of SYM <HISTOGRAM: the nodes or chains under that row, by -s sym.
graph_of() {
	awk -F'\t' -v row="key1=$1" '$1 == "#row" { shown = $3 == row } shown && /^#c(all|hain)/' |
		sed -E 's/^#c[a-z]*\t(depth=)?//; s/\tsamples.*(frame|stack)=/ /; s/\t?share=/ /; s/\.0+ / /' |
		sed -E 's/[a-z]+`//; s/;[a-z]+`/;/g; s/`k//g; s/^ //' | paste -sd,
}

@test "children order the rows, and recursion counts once" {
	same "$(calls | histo -s sym | rows sym children overhead)" \
		"main 100 0,run 70 0,malloc 50 50,copy 40 40,__x64_sys_read 40 0,read 40 0,parse 30 10"
	same "$(calls | histo -s overhead,sym -E 2 | rows sym)" "malloc,copy"
	same "$(calls | histo -s sym --percent-limit 60 | rows sym)" "main,run"
	same "$(calls | histo -s sym | metadata row)" "event=cycles key1=__x64_sys_read mode=k"
}

@test "a subtotal counts a sample once, however many of its rows do" {
	same "$(calls | histo -s dso,sym | metadata total | sed 's/.*children=//')" \
		$'100 rows=7\n100 key1=app\n90 key1=libc\n40 key1=kernel'
}

@test "children equal awk's on many stacks" {
	random_profile 2 2000 >in
	histo -s comm,dso,sym in | columns event comm dso sym children | sort >ours
	columns event comm period stack <in | awk '{
		total[$1] += $3
		for (i = split($4, frames, ";"); i; i--) {
			split(frames[i], part, "`")
			key = $1 " " $2 " " part[1] " " part[2]
			if (seen[key] != NR) sum[key] += $3
			seen[key] = NR
		}
	} END { for (key in sum) { split(key, part, " "); printf "%s %.6f\n", key, 100 * sum[key] / total[part[1]] } }' |
		sort | diff - ours
}

@test "children are off where they make no sense" {
	local option
	for option in --no-children '--max-stack 0' '-s stack' '-s sym,symoff'; do
		# shellcheck disable=SC2086
		lacks "$(calls | histo $option | metadata fields)" children
	done
	run -2 histo --children --max-stack 0 < <(calls)
	run -2 histo -g -s a <<<$'a\nx'
	contains "$output" "pmu-sample -g"
}

@test "filters on code keep a caller's children" {
	same "$(calls | histo -s sym -S run,parse | rows sym children overhead)" "run 70 0,parse 30 10"
	same "$(calls | histo -s sym -K | rows sym children)" "main 100,run 70,malloc 50,read 40,parse 30"
	same "$(calls | histo -s sym -S run --percentage relative | rows sym children)" "run 100"
	same "$(profile '1 main;f' '3 main;g comm=other' | histo -s sym -c app | rows sym children)" "f 25,main 25"
}

@test "a graph runs from callers with children, and from callees without" {
	same "$(calls | histo -s sym -g | graph_of run)" "1 70 run,2 40 read,3 40 __x64_sys_read,4 40 copy,2 30 malloc"
	same "$(calls | histo -s sym -g --no-children | graph_of malloc)" \
		"1 50 malloc,2 30 run,3 30 main,2 20 parse,3 20 parse,4 20 parse,5 20 main"
	same "$(calls | histo -s sym --call-graph callee | graph_of parse)" "1 30 parse,2 20 parse,3 20 parse,4 20 main,2 10 main"
}

@test "--call-graph takes a mode, a threshold and a limit" {
	same "$(calls | histo -s sym --call-graph fractal,50,callee | graph_of malloc)" "1 100 malloc,2 60 run,3 100 main"
	same "$(calls | histo -s sym --call-graph 35 | graph_of main)" "1 100 main,2 70 run,3 40 read,4 40 __x64_sys_read,5 40 copy"
	same "$(calls | histo -s sym --call-graph 0,1,callee | graph_of malloc)" "1 50 malloc,2 30 run,3 30 main"
	same "$(calls | histo -s sym --call-graph flat,15 | graph_of main)" \
		"40 main;run;read;__x64_sys_read;copy,30 main;run;malloc,20 main;parse;parse;parse;malloc"
	calls | histo -s sym --call-graph count,folded,0,callee,1 >out
	same "$(graph_of malloc <out) $(metadata callgraph <out)" \
		"30 malloc;run;main mode=folded order=callee key=function value=count"
	same "$(calls | histo --call-graph none)" "$(calls | histo)"
}

@test "a graph by address keeps apart the calls from two lines" {
	printf '%s\n' sym,srcline,period,stack 'f,f.c:1,1,a`main``m.c:5;a`f``f.c:1' 'f,f.c:1,3,a`main``m.c:6;a`f``f.c:1' >in
	same "$(histo -s sym -g in | graph_of main)" "1 100 main,2 100 f"
	same "$(histo -s sym --call-graph address in | graph_of main)" \
		'1 75 main``m.c:6,2 75 f``f.c:1,1 25 main``m.c:5,2 25 f``f.c:1'
	same "$(histo -s srcline in | rows srcline children)" "f.c:1 100,m.c:6 75,m.c:5 25"
	run -2 histo --call-graph address < <(calls)
	contains "$output" "symbolize --srcline"
}

@test "parent is the innermost match" {
	same "$(calls | histo --no-children -s parent | rows parent overhead)" "[other] 60,__x64_sys_read 40"
	same "$(calls | histo --no-children -s dso -p 'main|run' | rows dso parent overhead)" \
		"kernel run 40,libc run 30,libc main 20,app main 10"
	same "$(calls | histo --no-children -s sym -p '^parse$' -x | rows sym parent)" "malloc parse,parse parse"
}

@test "--ignore-callees gives a function the samples below it" {
	calls | histo -s dso,sym --ignore-callees '^(parse|read)$' >out
	same "$(rows sym overhead children overhead_sys <out)" "main 0 100 0,run 0 70 0,read 40 40 0,parse 30 30 0,malloc 30 30 0"
}

@test "--focus and --ignore keep or drop whole stacks" {
	same "$(calls | histo -s sym --focus malloc --ignore '^run$' | rows sym children)" "malloc 20,main 20,parse 20"
	run -2 histo -s comm --focus main <<<$'comm,stack\na,0x1000;0x2000`k'
	contains "$output" "put symbolize in front"
}

@test "--max-stack keeps the innermost frames, and marks the cut" {
	same "$(calls | histo -s stack --max-stack 2 | rows stack)" \
		'[truncated];kernel`__x64_sys_read`k;kernel`copy`k,[truncated];app`run;libc`malloc,[truncated];app`parse;libc`malloc,app`main;app`parse'
	same "$(calls | histo -s sym --max-stack 2 -S main,'[truncated]' | rows sym children)" "main 10"
}

@test "a name with ; or a backtick is one row as a leaf and as a caller" {
	printf '%s\n' 'sym,stack' 'a;b`,x`a\x3bb\x60' 'g,x`a\x3bb\x60;x`g' >in
	same "$(histo -s sym in | rows sym overhead children)" 'a;b` 50 100,g 50 50'
}

@test "a stack of 4,096 frames is taken, and a longer one refused" {
	deep() { awk -v n="$1" 'BEGIN { printf "sym,stack\nf,a`f"; while (--n) printf ";a`f"; print "" }'; }
	same "$(deep 4096 | histo -s sym -g | grep -c '^#call\b')" 4096
	run -1 histo -s sym < <(deep 4097)
	contains "$output" "more than 4096 frames"
}
