#!/usr/bin/env bats
# pmu-count: what it writes, and where; and the examples in docs/examples.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; scripts for sh are quoted
load helper

setup() {
	enter_scratch
	need_perf
}

shape() { sed -E 's/[0-9]+/9/g'; }

@test "a command keeps its standard output, and the report goes to standard error" {
	seq 10000 >f
	pmu-count -- gzip -c f >f.gz 2>report
	gzip -dc f.gz | cmp - f
	contains "$(<report)" 'Counts for gzip -c f:'
	contains "$(<report)" 'CPUs utilized'
	contains "$(<report)" 'seconds time elapsed'
}

@test "a command never writes into a machine format" {
	local format
	for format in '-x,' -j --wide --records; do
		run -0 --separate-stderr pmu-count "$format" -e task-clock --pre 'echo be''fore' -- printf 'no%s\n' ise
		lacks "$output" noise
		same "$stderr" $'before\nnoise'
	done
	same "$(pmu-count -x, -o counts -e task-clock echo hello)" hello
}

@test "with no command, a pipe gets the stream, which fmt and histo read" {
	start sleep 60
	pmu-count -p "$PID" -I 10 --interval-count 2 -e task-clock >counts
	same "$(grep '^#fields' counts | tr '\t' ' ')" '#fields time scope cpus event count unit status raw enabled running cgroup spread metric metric_unit'
	contains "$(pmu-fmt counts)" task-clock
	same "$(histo -s scope counts | columns samples event scope)" '2 task-clock all'
	contains "$(pmu-count -p "$PID" --timeout 10 --report -e task-clock)" "Counts for process $PID:"
}

@test "a mistake goes down a pipeline as #error, but not into a command's output or CSV" {
	run -2 --separate-stderr pmu-count -e nosuch
	contains "$output" $'#error\tstatus=2'
	run -2 --separate-stderr pmu-count -e nosuch gzip
	same "$output" ''
	run -2 --separate-stderr pmu-count -e nosuch -x,
	same "$output" ''
}

@test "-x has the fields of perf stat, in its order" {
	same "$(pmu-count -x, -e task-clock true | shape)" '9.9,msec,task-clock,9,9.9,9.9,CPUs utilized'
	same "$(pmu-count -x';' -r 2 -e faults:u true | shape)" '9;;faults:u;9.9%;9;9.9;9.9;/sec'
	same "$(pmu-count -x, -e software/config=999/u true 2>/dev/null)" '<not supported>,,software/config=999/u,0,100.00,,'
	need_system_wide
	same "$(pmu-count -x, --header --per-socket -I 10 --interval-count 1 -e cs | head -n 2 | shape)" \
		$'time,scope,cpus,count,unit,event,running,coverage,metric,metric_unit\n9.9,S9,9,9,,cs,9,9.9,9.9,/sec'
}

@test "a name with the separator in it is quoted, and one like a formula is guarded" {
	contains "$(pmu-count -x, -e software/config=2,config1=0/u true)" ',,"software/config=2,config1=0/u",'
	contains "$(pmu-count -x, -e "faults/name='=1+1'/u" true)" ",,'=1+1,"
	contains "$(pmu-count -x, --no-guard -e "faults/name='=1+1'/u" true)" ',,=1+1,'
}

@test "a thread's name stays text in every format" {
	local name=$'a,"b\033[1m'
	cp "$(command -v sleep)" "$name"
	start "./$name" 60
	await grep -q '^a,' "/proc/$PID/comm"
	local count=(pmu-count -p "$PID" --per-thread --timeout 10 -e task-clock)
	same "$("${count[@]}" -j | jq -r .thread)" "$name-$PID"
	contains "$("${count[@]}" -x,)" '"a,""b'
	contains "$("${count[@]}" --report)" 'a,"b\x1b[1m'
	contains "$("${count[@]}" --records)" 'a,"b\x1b[1m'
}

@test "-j has real numbers, and null where there is none" {
	pmu-count -j -I 1000 -e task-clock,software/config=999/u true 2>/dev/null >counts
	same "$(jq -r '[.status, (.interval, ."counter-value", ."metric-value" | type)] | join(" ")' counts | sort -u)" \
		$'not-supported number null null\nok number number number'
}

@test "--wide has a column for each series and metric, and NaN where there is no value" {
	pmu-count --wide -x, -I 10 --interval-count 3 -e task-clock,faults:u,faults:u,software/config=999/u sleep 60 2>/dev/null >counts
	same "$(head -n 1 counts)" 'time,task-clock,cpus-utilized,faults:u,faults:u/cpu-sec,faults:u.2,faults:u/cpu-sec.2,software/config=999/u'
	same "$(awk -F, 'NR > 1 { print NF, $NF }' counts | uniq -c | xargs)" '3 8 NaN'
	need_system_wide
	contains "$(pmu-count --wide --per-socket --timeout 10 -e cpu-clock)" $':cpu-clock\tS'
}

@test "a rate is for each second of CPU time beside a clock, and of elapsed time without one" {
	pmu-count --records -e task-clock,faults:u true | columns count metric | paste -s >figures
	awk '{ exit !(($3 / $1 * 1e9 - $4) ^ 2 < 1e-4) }' figures
	pmu-count --records -e duration_time,faults:u true | columns count metric | paste -s >figures
	awk '{ exit !(($2 / $1 * 1e9 - $3) ^ 2 < 1e-4) }' figures
}

@test "each ratio has its own base, of the same modes" {
	workload mock-pmu -shared -fPIC
	mocked() { LD_PRELOAD=./mock-pmu ASAN_OPTIONS=verify_asan_link_order=0 pmu-count "$@" true 2>/dev/null; }
	same "$(mocked -x, -dd | sed 's/:u,/,/' | grep -E 'insn|%' | cut -d, -f3,6,7)" "$(
		cat <<-'END'
			stalled-cycles-frontend,100.000,% frontend cycles idle
			stalled-cycles-backend,100.000,% backend cycles idle
			instructions,1.000,insn per cycle
			branch-misses,0.000,% of all branches
			L1-dcache-load-misses,0.000,% of all L1-dcache loads
			LLC-load-misses,0.000,% of all LLC loads
			L1-icache-load-misses,0.000,% of all L1-icache loads
			dTLB-load-misses,0.000,% of all dTLB loads
			iTLB-load-misses,0.000,% of all iTLB loads
		END
	)"
	need_system_wide
	lacks "$(mocked -x, -e cycles,instructions:u)" 'insn per cycle'
	[[ $(mocked -a --per-core --wide -e cycles,instructions) =~ S[0-9]+-[DC0-9-]+:ipc ]]
}

@test "a decimal-comma locale changes the report and nothing else" {
	localedef -i de_DE -f ISO-8859-1 "$SCRATCH/de_DE"
	workload faults
	german() { env LOCPATH="$SCRATCH" LC_ALL=de_DE pmu-count -e task-clock,faults:u "$@" ./faults 2; }
	[[ $(german 2>&1) =~ [0-9],[0-9]{2}\ msec.*\ 1\.[0-9]{3}\ +faults ]]
	[[ $(german --no-big-num 2>&1) =~ \ 1[0-9]{3}\ +faults ]]
	same "$(german -x';' | shape | head -n 1)" '9.9;msec;task-clock;9;9.9;9.9;CPUs utilized'
	same "$(german -j | jq '."counter-value" | type' | uniq)" '"number"'
	[[ ! $(german --records | grep -v '^#') =~ , ]]
}

@test "-o makes a private file, and a run that fails to start destroys nothing" {
	pmu-count -o report -e task-clock true
	same "$(stat -c %a report)" 600
	run -1 pmu-count -o report ./no-such-program
	contains "$(<report)" 'Counts for true'
	run -1 pmu-count -o new ./no-such-program
	[[ ! -e new ]]
}

@test "--log-fd takes any format, and --append dates each run" {
	pmu-count --log-fd 7 -x, -e task-clock true 7>counts
	pmu-count --append -o counts -x, -e task-clock true
	same "$(shape <counts | cut -d, -f1 | tr + -)" $'9.9\n# started on 9-9-9T9:9:9-9\n9.9'
	for _ in 1 2; do
		pmu-count --append -o stream --records -e task-clock true
		pmu-count --append -o json -j -e task-clock true
	done
	same "$(histo -s scope stream | columns samples)" 2
	same "$(jq -r .started json | shape | tr + - | uniq -c | xargs)" '2 9-9-9T9:9:9-9'
}

@test "-o - is standard output" {
	contains "$(pmu-count -o - -e task-clock true)" 'Counts for true'
	same "$(pmu-count -o - -x, -e task-clock echo noise 2>/dev/null | cut -d, -f3)" task-clock
	[[ ! -e - ]]
}

@test "histo reads appended CSV, dates and all" {
	local separator
	for separator in ',' '\t'; do
		rm -f log
		for _ in 1 2; do pmu-count --append -o log -x "$separator" --header -e num_cpus true; done
		same "$(histo -s unit --weight count log | columns samples event)" '2 num_cpus'
	done
}

@test "a closed pipe ends it quietly, and a full disk does not" {
	run -0 --separate-stderr sh -c 'pmu-count -I 5 -x, -e task-clock sleep 60 | head -n 1'
	same "$stderr" ''
	run -1 sh -c 'pmu-count -x, -e task-clock true >/dev/full'
	contains "$output" 'No space left on device'
}

@test "the gnuplot example draws while the count runs, and ends with it" {
	workload counted
	start pmu-count -I 20 -e page-faults:u --wide -- ./counted faults=100 wait=go >counts.tsv
	start gnuplot -c "$ROOT/docs/examples/live.gnuplot" counts.tsv "$PID" plot.svg 2>errors
	await grep -qs page-faults:u plot.svg
	touch go
	wait "$PID"
	contains "$(<plot.svg)" '</svg>'
	same "$(<errors)" ''
}

@test "gnuplot plots -x with using 1:2" {
	pmu-count -I 10 --interval-count 4 -x, -e task-clock sleep 60 >counts
	same "$(gnuplot -e 'set datafile separator comma; stats "counts" using 1:2 nooutput; print STATS_records' 2>&1)" 4
}

@test "the awk example speaks up while the count runs, in gawk and mawk" {
	workload counted
	local awk
	for awk in gawk 'mawk -W interactive'; do
		rm -f go alerts
		start sh -c "pmu-count -I 20 -x, -e faults:u ./counted faults=200 wait=go | $awk -v limit=0 -f '$ROOT/docs/examples/alert.awk' >alerts"
		await grep -qs ' faults:u$' alerts
		touch go
		wait "$PID"
		lacks "$(<alerts)" ': 0 '
	done
}

@test "the crontab line is quiet, and its log can be read" {
	need_system_wide
	local line
	line=$(sed -n "s|^\*/5 \* \* \* \* root ||; T; s|60s|10ms|; s|/var/log|$SCRATCH|p" "$ROOT/docs/examples/crontab")
	run -0 env -i PATH="$BIN" /bin/sh -c "$line && $line"
	same "$output" ''
	same "$(grep -c '^# started on' pmu-count.log)" 2
	contains "$(pmu-fmt pmu-count.log)" context-switches
}
