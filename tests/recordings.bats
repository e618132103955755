#!/usr/bin/env bats
# pmu-import on recordings from real hardware. Expected figures are perf's.
load helper
load recordings

setup() {
	enter_scratch
	need_recordings
}

# sums KEY <STREAM: "EVENT VALUE SAMPLES PERIOD" for each value of the key.
sums() {
	histo -s "$1" | columns event "$1" samples period | LC_ALL=C sort
}

@test "samples and periods equal perf's, for each event by comm and by dso" {
	local name key checked=0
	while read -r name key; do
		same "$(recording "$name" --max-stack 0 | symbolize | sums "$key")" \
			"$(sed -n "s/^$name $key //p" "$ROOT/tests/recordings.figures")"
		((++checked))
	done < <(grep -v '^#' "$ROOT/tests/recordings.figures" | cut -d' ' -f1,2 | uniq)
	same "$checked" 38
}

@test "recordings that are too new for perf 6.1 give all their samples" {
	same "$(recording pipe-zstd2-dwarf | tally event)" "547 cycles:P"
	same "$(recording tracepoints-user-events | grep -vc '^#')" 539
}

@test "every recording is whole, in time order, and the same through a pipe" {
	local file
	for file in "$RECORDINGS"/*.data; do
		pmu-import -f "$file" >mapped
		contains "$(tail -1 mapped)" "#end"
		columns time <mapped | sort -cn
		pmu-import - < <(cat "$file") | cmp - mapped
	done
}

@test "nothing in a foreign recording is named from this machine" {
	local file
	for file in "$RECORDINGS"/*.data; do
		pmu-import -f --max-stack 0 "$file" | symbolize | columns dso sym
	done >names
	same "$(grep -v -e ' \[unknown\]$' -e '^\[bpf\]' names)" ""
}

# flat KEY VALUE <HISTOGRAM: both columns of each row, in one line.
flat() { columns "$@" | LC_ALL=C sort | paste -sd' '; }

@test "branch keys equal perf's, less the empty entries that it counts" {
	branches() { recording "$1" | symbolize | histo -b -s "$2" | flat "$2" samples; }
	same "$(branches lbr-cycles-intel dso_from)" "[kernel.kallsyms] 323 ld-2.23.so 62 libc-2.23.so 2"
	same "$(branches lbr-cycles-intel dso_to)" "[kernel.kallsyms] 323 ld-2.23.so 62 libc-2.23.so 2"
	same "$(branches lbr-cycles-intel mispredict)" "N 366 Y 21"
	same "$(branches branch-hw-index-arm64 dso_from)" "chrome 71 libc-2.33.so 32 libpthread-2.33.so 1 msm_dri.so 12"
	same "$(branches branch-hw-index-arm64 dso_to)" "chrome 71 libc-2.33.so 31 libpthread-2.33.so 1 msm_dri.so 13"
	same "$(branches branch-hw-index-arm64 mispredict)" "N 116"
	same "$(branches branch-spec-amd dso_from)" "[kernel.kallsyms] 128"
	same "$(branches branch-spec-amd dso_to)" "[kernel.kallsyms] 128"
	same "$(branches branch-spec-amd mispredict)" "N 119 Y 9"
	same "$(branches lbr-callchain-intel mispredict)" "N 27684 Y 1716"
	same "$(branches lbr-callchain-intel in_tx)" "N 29400"
	same "$(branches lbr-callchain-intel abort)" "N 29400"
	same "$(recording lbr-cycles-intel | symbolize | histo -b -s cycles | columns cycles samples |
		awk '$1 { n += $2 } END { print n }')" 386
}

@test "memory keys have perf's weights" {
	weights() { recording mem-load-latency-intel | symbolize | histo --mem-mode -s "$1" | flat "$1" period; }
	same "$(weights mem)" "L1 hit 412 L2 hit 77 L3 hit 507 LFB hit 729"
	same "$(weights tlb)" "L1 or L2 hit 1485 L2 miss 240"
	same "$(weights snoop)" "None 1725"
	same "$(weights locked)" "No 1552 Yes 173"
	# perf leaves the user address that the kernel read, in islandserver, unknown.
	same "$(weights dso_daddr)" "[anon] 595 [unknown] 813 borglet 92 islandserver 225"
}

@test "namespaces, LBR call stacks and tracepoint formats come through" {
	same "$(recording context-switch-namespaces | tally cgroup_id)" "2 3/0xeffffffb"
	same "$(recording lbr-call-stack-intel | columns stack | tail -1)" \
		"0x401b68;0x42089e;0x401581;0x417a53;0x41b477"
	contains "$(recording lbr-call-stack-intel --stitch-lbr)" "nothing was stitched"
	same "$(recording tracepoints-user-events | symbolize | columns args | grep -c ';next_comm=')" 285
}

@test "losses and throttling are counted" {
	total() { awk -F'\t' -v line="$1" '$1 == line { sub(/.*=/, "", $3); n += $3 } END { print n }'; }
	same "$(recording lost-records-callchain-arm64-simpleperf | total '#lost')" 240
	same "$(recording lost-samples-group | total '#lost')" 2
	same "$(recording pipe-old-throttled | total '#throttle')" 22
}

@test "a hardware trace is stepped over, with a warning" {
	run -0 --separate-stderr recording intel-pt-auxtrace
	# shellcheck disable=SC2154 # set by run
	contains "$stderr" "149968 bytes of hardware trace"
	contains "$output" $'#note\ttext=149968 bytes'
}

@test "the header is the recording's" {
	run -0 recording tracepoints-user-events
	contains "$output" $'arch=x86_64\tkernel=6.3.0-rc7-microsoft-standard-WSL2+\tcpus=24'
	contains "$output" $'#run\tclock=monotonic\ttime=12782.502283276\tutc=2024-03-28T00:45:12.588060000Z'
}

@test "a recording that is cut short gives what is there, marked incomplete" {
	head -c 50000 "$RECORDINGS/three-events-arm64.data" >cut.data
	run -1 --separate-stderr pmu-import cut.data
	same "$stderr" "pmu-import: cut.data: offset 50000: the file ends before its records do"
	(($(grep -vc '^#' <<<"$output") > 900))
	contains "${lines[-1]}" $'#error\tstatus=1'
}

@test "random damage gives a result or a cause, and no crash" {
	local file size trial status
	RANDOM=1
	for file in "$RECORDINGS"/*.data; do
		size=$(stat -c %s "$file")
		for ((trial = 0; trial < ${PMUPIPE_DAMAGE_TRIALS:-6}; trial++)); do
			local far=$(((RANDOM << 15 | RANDOM) % size))
			head -c $((trial % 6 ? size : far)) "$file" >damaged
			# The header, the description at the end, and anywhere.
			for at in $((RANDOM % 600)) $((size - 1 - RANDOM % 4000)) "$far"; do
				((RANDOM % 2)) || printf -v byte '\\x%02x' $((RANDOM % 256))
				((RANDOM % 2)) || printf %b "${byte:-x}" |
					dd of=damaged bs=1 seek="$at" conv=notrunc status=none
			done
			timeout 60 pmu-import damaged >stream 2>message && status=0 || status=$?
			[[ $status,$(tail -1 stream) =~ ^(0,#end|1,#error.*damaged) ]] ||
				same "$file, trial $trial: $status $(cat message)" "a result or a cause"
		done
	done
}

@test "perf script text gives the stacks that FlameGraph's tools do" {
	same "$(pmu-import -f --from script "$RECORDINGS/go-stacks.script.txt" | fmt --folded | sort)" \
		"$(sort "$RECORDINGS/go-stacks.folded")"
	# Those tools also rewrite Java's names, so compare each stack's depth and weight.
	shape() { awk '{ print gsub(/;/, ""), $NF }' | sort; }
	same "$(pmu-import -f --from script "$RECORDINGS/java-inline.script.txt" | fmt --folded | shape)" \
		"$(shape <"$RECORDINGS/java-inline.folded")"
}
