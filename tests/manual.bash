# shellcheck shell=bash
# Runs the examples of a page as they are written there, among stand-ins for what they name.
# shellcheck disable=SC2016 # the stand-ins expand their own words

# Examples with these words need programs that only tests/interop has.
# shellcheck disable=SC2034 # used by the files that load this one
HEAVY='perf |perf\.data|out\.perf|go tool|parallel |sqlite3 |fleet\.|setcap '

pages() {
	(cd "$ROOT" && ls man/*.scd README.md docs/*.md docs/*/*.md)
}

# examples PAGE: its examples, each ended by a NUL. In Markdown they are the blocks marked sh, and
# the commands in a table headed "perf | pmupipe". In a manual, the blocks that start as a command.
examples() {
	gawk -v manual="$([[ $1 == *.scd ]] && echo 1)" '
		/^```/ && !inside { inside = 1; marked = $0 == "```sh"; block = ""; next }
		/^```/ {
			inside = 0
			if (manual ? block ~ /^[a-z][a-z-]* / : marked) printf "%s%c", block, 0
		}
		inside { if (manual) gsub(/\\\\/, "\\"); block = block $0 "\n"; next }
		!/^\|/ { table = 0 }
		table && match($0, / \| `([a-z][^`]*)` \|$/, cell) { printf "%s\n%c", gensub(/\\\|/, "|", "g", cell[1]), 0 }
		$0 == "| perf | pmupipe |" { table = 1 }' "$ROOT/$1"
}

# stand_in NAME <SCRIPT
stand_in() {
	{ echo '#!/bin/bash' && cat; } >".stand-ins/$1"
	chmod +x ".stand-ins/$1"
}

# bounded TOOL LIMIT...: unless it has a command, or reads a pipe, the tool stops at the limit. It
# may be watching other people's processes then, so it copies no stacks.
bounded() {
	stand_in "$1" <<-END
		[[ " \$* " == *' -- '* || " \$* " == *' make '* || -p /dev/stdin ]] && exec '$BIN/$1' "\$@"
		exec '$BIN/$1' "\${@/#-g/--call-graph=fp}" ${*:2}
	END
}

make_stand_ins() {
	mkdir .stand-ins
	bounded pmu-sample --duration 0.2
	bounded pmu-top --duration 0.4
	bounded pmu-count --timeout 200
	stand_in sudo <<<'exec "$@"'
	stand_in ssh <<<'shift; [[ $1 != -- ]] || shift; exec bash -c "$*" </dev/null'
	stand_in sysctl <<<'name=${1%=*}; test -e "/proc/sys/${name//.//}"'
	# The project's own targets only have to exist: make test-install runs them.
	stand_in make <<-END
		(( \$# )) || exec ./solver
		grep -q "^\$1:" '$ROOT/Makefile' '$ROOT'/*.mk
	END
	start ./solver forever
	stand_in pgrep <<<"echo $PID"
	PATH=$SCRATCH/.stand-ins:$PATH
}

make_files() {
	mkdir -p root/{etc/sysctl.d,mnt/web1,usr/local/bin,var/log} docs/images
	cp -r "$ROOT/docs/examples" docs
	cp "$BIN/pmu-sample" root/usr/local/bin
	cp "$BATS_FILE_TMPDIR"/{solver,old,new,big,run,named.samples} .
	cp big big.log
	cp run web1.raw
	cp named.samples before
	cp named.samples after
	awk 'BEGIN { FS = OFS = "\t" } !/^#/ { $4 = 812 } 1' named.samples >run.samples
	printf 'customer,bytes\nacme,300\nzenith,20\nacme,1\n' >traffic.csv
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	workload solver -DROUNDS=8 && cp solver old
	workload solver -DROUNDS=4 && cp solver new
	seq 200000 >big
}

setup() {
	enter_scratch
}

# The examples watch the whole system, and the kernel.
prepare_examples() {
	need_root
	need_perf
	pmu-list tracepoint &>/dev/null || skip "tracefs is out of reach"
	[[ -e $BATS_FILE_TMPDIR/run ]] || (
		cd "$BATS_FILE_TMPDIR" && pmu-sample -g -o run ./solver && symbolize run >named.samples
	)
	make_files
	make_stand_ins
}

# run_example TEXT: it must succeed, and what it writes must be more than headings.
run_example() {
	local script status=0
	script=$(sed -E "s,([ =>])/(etc|mnt|usr/local|var/log)/,\1$SCRATCH/root/\2/,g
		s/chgrp profilers/chgrp root/; s/\bCMD\b/make/; s/\bSYMBOL\b/deflate/" <<<"$1")
	rm -f big.gz
	HOME=$SCRATCH timeout 120 bash -e -o pipefail -c "$script" </dev/null >.out 2>.errors 3>&- || status=$?
	# A gate may find a regression on a busy machine.
	[[ $status == 3 && $script == *--fail-above* ]] && status=0
	if ((status == 0)) && { [[ ! -s .out ]] || grep -aq '^[^#]' .out; } &&
		[[ -z $(find . -maxdepth 1 -type f -empty ! -name '.*') ]]; then
		return
	fi
	printf 'status %d, or no result, from:\n%s\n' "$status" "$1" >&2
	head -n 20 .out .errors >&2
	return 1
}

# run_examples PAGE [EXCEPT]: in their order, but for those that match the pattern.
run_examples() {
	local example
	while IFS= read -r -d '' example; do
		[[ $2 && $example =~ $2 ]] || run_example "$example" || { echo "in $1" >&2 && return 1; }
	done < <(examples "$1")
}
