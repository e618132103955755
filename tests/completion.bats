#!/usr/bin/env bats
# Completion: the tools' answers, and the scripts in real shells.
load helper

teardown() {
	[[ ! -S $SCRATCH/tmux ]] || tmux -S "$SCRATCH/tmux" kill-server
	leave_scratch
}

offers() { "$1" --complete "${@:2}" | cut -f1 | paste -sd' '; }

@test "every tool offers each option that its --help shows" {
	local tool
	for tool in "$BIN"/{pmu-*,histo,symbolize}; do
		same "$("$tool" --complete - | cut -f1 | sed 1d)" "$("$tool" --help | sed -En 's/^  (-., |    )(--[a-z0-9_-]+).*/\2/p')"
	done
}

@test "events are offered after -e, within lists and groups" {
	same "$(offers pmu-count -e task-cl)" 'words task-clock'
	same "$(offers pmu-sample -ae 'cs,{cycles,instr')" 'words cs,{cycles,instructions'
	same "$(offers pmu-count --event=minor)" 'words --event=minor-faults'
	same "$(offers pmu-list so)" 'words software'
}

@test "keys come from the tools and from the files on the line, and only harmless ones" {
	same "$(offers histo -s dso,com)" 'words dso,comm'
	printf '#pmupipe\t1\ttable\n#fields\tzone\tz;reboot\n' >stream
	same "$(offers histo stream -s z)" 'words zone'
}

@test "choices, files, folders and commands are told apart" {
	same "$(offers pmu-diff --per '')" 'words run second'
	same "$(offers pmu-count -o '')" files
	same "$(offers symbolize --symfs=)" folders
	same "$(offers histo -s sym '')" files
	same "$(offers pmu-count -e cs -a gzip -)" 'command 4'
	same "$(offers pmu-count -- '')" 'command 2'
}

type_keys() { tmux -S "$SCRATCH/tmux" send-keys "$@"; }
screen_has() { tmux -S "$SCRATCH/tmux" capture-pane -p | grep -qF -- "$1"; }

# completes_in SHELL SETUP
completes_in() {
	local typed expected
	touch recording.txt
	tmux -S "$SCRATCH/tmux" -f /dev/null new-session -d -x 200 "exec $1" 3>&-
	type_keys "PATH=$BIN:\$PATH; $2; echo rea''dy" Enter
	await screen_has ready
	while IFS='|' read -r typed expected; do
		type_keys "$typed" Tab
		await screen_has "$expected"
		type_keys C-u
	done <<-'END'
		pmu-count --per-so|pmu-count --per-socket
		pmu-count -e cs:u,task-cl|pmu-count -e cs:u,task-clock
		pmu-count --event=minor|pmu-count --event=minor-faults
		pmu-count --output=recor|pmu-count --output=recording.txt
		pmu-count -e cs:u -- symboliz|pmu-count -e cs:u -- symbolize
	END
}

@test "bash completes options, events, files and commands" {
	cp "$ROOT/completion/pmupipe.bash" pmu-count
	completes_in 'bash --norc' 'unset HISTFILE; . /usr/share/bash-completion/bash_completion; . ./pmu-count'
}

@test "zsh completes options, events, files and commands" {
	sed 's/@TOOLS@/pmu-count/' "$ROOT/completion/pmupipe.zsh" >_pmupipe
	# shellcheck disable=SC2016 # for zsh
	completes_in 'zsh -f' 'bindkey -e; fpath=($PWD $fpath); autoload compinit; compinit -u -D'
}
