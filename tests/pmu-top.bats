#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helper
load streams

teardown() {
	[[ ! -S $SCRATCH/tmux ]] || in_tmux kill-server || true
	leave_scratch
}

in_tmux() { tmux -u -f /dev/null -S "$SCRATCH/tmux" "$@"; }
press() { in_tmux send-keys "$@"; }
screen() { in_tmux capture-pane -p | tr -s ' '; }
shows() { [[ $(screen) == *"$1"* ]]; }
hides() { ! shows "$1"; }
sees() { await shows "$1" || { screen >&2 && false; }; }

# on_screen COMMAND: in a terminal of its own, which afterwards shows the status.
on_screen() {
	in_tmux new-session -d -x 100 -y 30 \
		"exec bash -c 'stty -g >before; $1; echo status=\$?; stty -g >after; sleep 600'"
}

header() {
	printf '%s\n' '#pmupipe|1|samples' '#fields|pid|comm|event|period|mode|ip|dso|sym|symoff|stack' \
		'#types|int|text|text|int|text|hex|text|text|hex|text' | tabs
}

# hits COUNT COMM MODE DSO SYM [EVENT]: so many samples, called from main.
hits() {
	yes "1|$2|${6:-ticks}|1000|$3|0x1|$4|$5|0x1|app\`main;$4\`$5" | head -"$1" | tabs
}

profile() {
	header
	hits 50 server u libz.so deflate
	hits 30 server k '[kernel.kallsyms]' clear_page
	hits 20 client u libz.so inflate
}

recorded() { { profile && echo '#end'; } >recording; }

@test "off a terminal, a recording gives the pipeline's table" {
	recorded
	run -0 pmu-top -n --no-children -s dso,sym <recording
	contains "${lines[0]}" "Ended after 100 samples, kernel 30.00%, user 70.00%, lost 0"
	same "$(grep -v '^#' <<<"$output")" "$(histo --no-children -s dso,sym recording | fmt -n | grep -v '^#')"
}

@test "options reach their stages, with perf top's letters" {
	recorded
	same "$(pmu-top -K -E 1 --no-children --percentage relative -s sym <recording | tail -1)" "    71.43%  [.] deflate"
	contains "$(pmu-top -U --no-children -H --fields overhead,sample,dso,sym <recording)" "Samples  Shared Object / Symbol"
	contains "$(pmu-top --call-graph dwarf,8192,folded,0,caller -f 40 --no-children <recording)" "50.00% main;deflate"
	lacks "$(pmu-top --max-stack 0 <recording)" Children
	run -0 pmu-top --help
	contains "$output" "-F, --freq"
	contains "$output" "    --fields"
	contains "$output" "-M, --disassembler-style"
}

@test "a stage's failure is said once, and is the status" {
	recorded
	run -2 pmu-top -s nosuch <recording
	same "$(grep -c nosuch <<<"$output")" 1
	run -2 pmu-top -e no-such-event
	same "$(grep -c no-such-event <<<"$output")" 1
	run -2 pmu-top --bogus
	run -1 pmu-top < <(profile)
	contains "$output" deflate
}

@test "on a screen, a failure is still there when the terminal has been restored" {
	on_screen 'pmu-top -e no-such-event'
	sees status=2
	shows no-such-event
	await cmp -s before after
}

@test "keys hide, limit and search, and the same moment is shown again" {
	recorded
	on_screen 'pmu-top --no-children --percentage relative <recording'
	sees "50.00% ████ server libz.so [.] deflate"
	press K
	sees 71.43%
	press K U
	sees "100.00%"
	press U e 2 Enter
	sees "Below the limit: 1 row"
	press e 0 Enter f 4 0 Enter
	sees "Below the limit: 2 rows"
	press f x Enter
	sees "Nothing has changed"
	press f 0 Enter / I N F L Enter
	sees inflate
	hides deflate
	press Left
	sees deflate
	press x
	sees "hide or show the kernel"
	press Q
	sees status=0
	await cmp -s before after
}

@test "a row opens to its callers, and zooms into its thread and its file" {
	recorded
	on_screen 'pmu-top --no-children <recording'
	sees deflate
	press Down Down Right
	sees $'20.00% inflate\n main'
	press Right Enter Down Down Enter
	sees "--comms client"
	shows 20.00%
	hides deflate
	press Left Enter Up Enter
	sees "--dsos libz.so"
	shows deflate
	hides clear_page
}

@test "E goes through the events, and the view follows a resize" {
	{ profile && hits 1 server u app "fault_$(printf 'x%.0s' {1..200})_end" faults && echo '#end'; } >recording
	on_screen 'pmu-top --no-children <recording'
	sees "Event 1 of 2"
	press E
	sees x_end
	in_tmux resize-window -x 70 -y 12
	await sh -c "tmux -u -S tmux capture-pane -p | sed -n 12p | grep -q quits"
	sees x_end
}

# Writes to descriptor 4 reach a pmu-top on the screen.
on_live_feed() {
	mkfifo feed
	on_screen "pmu-top $1 <feed"
	exec 4>feed
	header >&4
}

@test "z forgets at once what would otherwise fade, and a pause counts nothing" {
	on_live_feed '--no-children -d 1000'
	hits 1 server u app early >&4
	sees early
	press Space
	sees paused
	{ hits 1 server u app unseen && printf '#lost\tsamples=7\tby=ring\n'; } >&4
	await sh -c 'tmux -S tmux send-keys Up; tmux -S tmux capture-pane -p | grep -q "lost 7;"'
	press Space
	await hides paused
	hits 1 server u app late >&4
	exec 4>&-
	sees Ended
	shows early
	press z
	sees zeroed
	shows late
	hides early
	hides unseen
}

@test "a real run is annotated, from the table or from the start" {
	need_perf
	workload faults
	on_screen 'pmu-top -e page-faults:u -c 1 -s dso,sym -n -d 1000 ./faults 10'
	sees Ended
	sees "[.] touch_300"
	press / t o u c h _ 3 Enter Enter Enter
	sees "touch_300 in faults: 3,000 samples"
	press F 5 0 Enter
	await hides ret
	shows "100.00% 3000"
	press S
	sees "[.] touch_300"
	pmu-sample -e page-faults:u -c 1 ./faults >recording
	contains "$(pmu-top --sym-annotate touch_200 <recording)" "touch_200 in faults: 200 samples"
}

@test "a key switches on the flag that it needs" {
	need_perf
	workload faults
	contains "$(pmu-top -e page-faults:u -c 1 -s srcline -d 1000 ./faults)" faults.c:
	with_stacks=$(pmu-top -e page-faults:u -c 1 --children -d 1000 ./faults)
	contains "$with_stacks" "# Children  "
	# Only the first stack copies are sure to fit the ring that an ordinary user gets.
	((EUID != 0)) || contains "$with_stacks" "[.] main"
	contains "$(pmu-top -e page-faults:u -c 1 -s dso_daddr -d 1000 ./faults)" "Data Object"
}

is_gone() { [[ ! -e /proc/$1 || $(<"/proc/$1/stat") == *") Z "* ]]; }

@test "however it ends, the terminal is restored and no process is left" {
	need_perf
	local how top stage stages
	start sleep 600
	for how in q C-c TERM HUP KILL; do
		rm -f after
		on_screen "trap : INT; pmu-top -p $PID"
		sees samples/s
		top=$(pgrep -x pmu-top -P "$(in_tmux display -p '#{pane_pid}')")
		stages=$(pgrep -P "$top")
		same "$(wc -l <<<"$stages")" 3
		if [[ $how == [qC]* ]]; then press "$how"; else kill "-$how" "$top"; fi
		await test -s after
		[[ $how == KILL ]] || cmp before after
		for stage in $stages; do await is_gone "$stage"; done
		in_tmux kill-server
		await sh -c '! tmux -S tmux has-session 2>/dev/null'
	done
}

@test "--stdio leaves its last table behind" {
	recorded
	on_screen 'pmu-top --stdio -g --no-children <recording'
	sees $'50.00% deflate\n main'
	press q
	sees status=0
	shows deflate
}

@test "--overwrite fetches each sample once, while the command runs" {
	need_perf
	workload faults
	start pmu-top --overwrite -z -d 0.2 -n -e page-faults:u -c 1 -s sym sh -c './faults; exec sleep 600' >tables
	await awk '/touch_100/ { seen = 1 } seen && /samples\/s/ { later++ } END { exit later < 3 }' tables
	kill "$PID"
	wait "$PID"
	same "$(awk '/touch_100/ { sum += $2 } END { print sum }' tables)" 100
}

@test "--inherit undoes -i" {
	need_perf
	workload faults
	local options=(--tui -e page-faults:u -c 1 -s sym)
	lacks "$(pmu-top "${options[@]}" -i -- sh -c './faults; true')" touch_300
	contains "$(pmu-top "${options[@]}" -i --inherit -- sh -c './faults; true')" touch_300
}
