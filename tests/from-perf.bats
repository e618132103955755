#!/usr/bin/env bats
# docs/from-perf.md promises only options that exist.
# shellcheck disable=SC2016 # the backquotes are Markdown's
load helper

# has_option TOOL OPTION: "-a --all-cpus", or either alone.
has_option() {
	[[ -e $1.help ]] || "$1" --help >"$1.help"
	grep -Eq -- "^ +(-., )?${2/ /, }([ ,[]|$)" "$1.help" || { echo "$1 lacks $2" >&2 && return 1; }
}

@test "each option that is said to be the same has the same spelling" {
	local tool option
	awk -F'`' '/^\| `-.*\| the same in `[a-z-]+` \|$/ { for (i = 2; i < NF - 1; i += 2) print $(NF - 1), $i }' \
		"$ROOT/docs/from-perf.md" >options
	(($(wc -l <options) > 100))
	while read -r tool option; do has_option "$tool" "$option"; done <options
}

@test "each option that is offered in place of another exists" {
	local tool option
	grep -Eo '`(pmu-[a-z]+|histo|symbolize) --[a-z-]+' "$ROOT/docs/from-perf.md" | tr -d '`' | sort -u >options
	(($(wc -l <options) > 10))
	while read -r tool option; do has_option "$tool" "$option"; done <options
}
