# shellcheck shell=bash
# Completion for bash, installed under the name of each tool. The tool itself knows the answers.

_pmupipe() {
	# shellcheck disable=SC2034 # _init_completion sets all four
	local cur prev words cword
	local tool what offset word
	_init_completion -n =: || return
	tool=${words[0]/#\~/$HOME}
	{
		read -r what offset
		while IFS=$'\t' read -r word _; do
			# Bash replaces only what follows the last = or :.
			COMPREPLY+=("${word#"${cur%"${cur##*[=:]}"}"}")
		done
	} < <("$tool" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)

	[[ $cur == --*=* ]] && cur=${cur#*=}
	case $what in
	files) _filedir ;;
	folders) _filedir -d ;;
	command)
		COMP_WORDS=("${words[@]}")
		COMP_CWORD=$cword
		_command_offset "$offset"
		;;
	esac
}

complete -F _pmupipe "${BASH_SOURCE[0]##*/}"
