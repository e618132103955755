#!/usr/bin/env bats
load helper
load profiles

sections_in() { (($(grep -c '^#end' "$2") >= $1)); }

@test "weights lose an eighth at each refresh, and with -z all" {
	profile '64 main;f' '#refresh' '8 main;g' '#refresh|quiet=1' '#refresh' >in
	histo -d 0 -s sym in >out
	same "$(rows sym period children <out)" \
		"f 64 100,main 0 100,main 0 100,f 49 87.5,g 7 12.5,main 0 100,f 42.875 87.5,g 6.125 12.5"
	same "$(metadata view <out | uniq -c | xargs)" "3 delay=0"
	same "$(histo -d 0 -z --no-children -s sym in | rows sym period)" "f 64"
	run -2 histo -z in
}

@test "a refresh before any columns is a whole section" {
	same "$(printf '#pmupipe\t1\tsamples\n#refresh\n#end\n' | histo -d 0 | cut -f1 | xargs)" \
		"#pmupipe #view #end #pmupipe #view #end"
}

@test "histograms come while the input is silent" {
	mkfifo feed
	start bash -c 'exec histo -d 20ms -z -s sym <feed >out'
	exec 5>feed
	END='' profile '5 f' >&5
	await sections_in 3 out
	echo '#end' >&5
	exec 5>&-
	wait "$PID"
	same "$(rows sym period <out)" "f 5"
}

@test "old rows, stacks and names are forgotten, and the living keep their figures" {
	local lines
	mapfile -t lines < <(awk 'BEGIN {
		for (step = 0; step < 300; step++) {
			print "1000 main;steady"
			for (i = 0; i < 40; i++)
				printf "1 main;f%d_%d pid=%d\n", step, i, 100 + step
			print "#refresh|quiet=1"
		}
	}')
	profile "${lines[@]}" >in
	histo -d 0 -s pid,sym,stack --children -g in >out
	same "$(columns sym <out | grep -c '^f')" $((31 * 40))
	same "$(columns sym samples <out | grep -c '^steady 7$')" 1
	same "$(columns sym period <out | awk '$1 == "steady" { printf "%.0f", $2 }')" 7000
	same "$(metadata comm <out | wc -l)" 201
	histo -d 0 -s sym in >out
	same "$(rows sym children <out | cut -d, -f1)" "main 100"
}
