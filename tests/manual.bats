#!/usr/bin/env bats
# The manual is true of the tools: its options, its metadata and its examples.
load helper
load manual

tools() { (cd "$ROOT/man" && printf '%s\n' *.1.scd | sed 's/\.1\.scd$//'); }

options_in_help() { "$1" --help | sed -En 's/^ +(-., )?(--[a-z0-9_-]+).*/\2/p' | sort -u; }

# Those that head an entry under OPTIONS.
options_on_page() {
	sed -n '/^# OPTIONS/,/^# [A-Z]/p' "$ROOT/man/$1.1.scd" | grep '^\*-[^ ]*\*' |
		grep -Eo -- '\*--[a-z0-9_-]+\*' | tr -d '*' | sort -u
}

@test "each tool has a page, a place in the tour, --help and --version" {
	local tool
	same "$(tools)" "$(find "$BIN" -mindepth 1 ! -name fmt -printf '%f\n' | sort)"
	for tool in $(tools); do
		contains "$(<"$ROOT/man/pmupipe.7.scd")" "*$tool*(1)"
		run -0 --separate-stderr "$tool" --help
		[[ ${lines[0]} == "Usage: $tool "* && -z $stderr ]]
		same "$("$tool" -h)" "$output"
		[[ $("$tool" --version) =~ ^$tool\ \(pmupipe\)\ [0-9.]+$ ]]
	done
}

@test "a tool's --help and its page have the same options, with the same letters" {
	local tool letter name
	for tool in $(tools | grep -vx pmu-top); do
		same "$tool: $(options_in_help "$tool")" "$tool: $(options_on_page "$tool")"
		while read -r letter name; do
			contains "$(grep -F -- "*$name*" "$ROOT/man/$tool.1.scd")" "*$letter*, *$name*"
		done < <("$tool" --help | sed -En 's/^ +(-.), (--[a-z0-9_-]+).*/\1 \2/p')
	done
}

@test "pmu-top's options are on its page, or on that of a stage" {
	local tool letter name
	options_in_help pmu-top >help
	same "$(options_on_page pmu-top | comm -23 - help)" ''
	for tool in pmu-top pmu-sample symbolize histo pmu-annotate; do options_on_page $tool; done | sort -u >pages
	same "$(comm -23 help pages)" ''
	while read -r letter name; do
		contains "$(tr -d '*,' <"$ROOT/man/pmu-top.1.scd")" "$letter $name"
	done < <(pmu-top --help | sed -En 's/^ +(-.), (--[a-z0-9_-]+).*/\1 \2/p')
}

@test "pmupipe(5) names each metadata line that the code writes" {
	local name
	grep -rhEo 'meta_begin\([^,]*, "[a-z]+"|"#[a-z]+(\\[tn]|")' "$ROOT/lib" "$ROOT/src" --include='*.c' |
		sed -E 's/^[^"]*"#?([a-z]+).*/\1/' | sort -u >names
	(($(wc -l <names) > 25))
	while read -r name; do
		grep -qF "*#$name*" "$ROOT/man/pmupipe.5.scd" || same "#$name" 'a line that is on the page'
	done <names
}

@test "no markup is left in a formatted page" {
	local page
	# scdoc takes an underscore for a letter if a letter, even of another font, comes before it.
	for page in "$ROOT"/man/*.scd; do same "$(scdoc <"$page" | grep -E '\\f[RBI]_[A-Za-z]+_')" ''; done
}

@test "links between the pages lead somewhere" {
	local page target
	for page in $(pages | grep '\.md$'); do
		while read -r target; do
			ls "$ROOT/$(dirname "$page")/$target" >/dev/null
		done < <(grep -Eo '\]\([^):#]+[)#]' "$ROOT/$page" | sed 's/^..//; s/.$//')
	done
	grep -hEo '\*(pmu[a-z-]+|histo|symbolize)\*\([0-9]\)' "$ROOT"/man/*.scd | sort -u | tr -d '*)' | tr '(' . >names
	while read -r target; do ls "$ROOT/man/$target.scd" >/dev/null; done <names
}

@test "each tool's page has examples, and an example that fails is noticed" {
	local tool
	for tool in $(tools); do [[ $(examples "man/$tool.1.scd" | tr -d '\0') ]]; done
	run -1 run_example 'histo --no-such-option | cat'
	run -1 run_example 'echo "# only a heading"'
	run -1 run_example ': >nothing'
}

@test "the examples in the manual pages run" {
	local page
	prepare_examples
	for page in $(pages | grep '^man/'); do run_examples "$page" "$HEAVY"; done
}

@test "the examples in the README and in docs/ run" {
	local page
	prepare_examples
	for page in $(pages | grep -v '^man/'); do run_examples "$page" "$HEAVY"; done
}
