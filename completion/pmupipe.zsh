#compdef @TOOLS@
# Completion for zsh. The tool itself knows the answers.

local line
local -a lines offers
lines=("${(@f)$(${(Q)~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")

case $lines[1] in
files) compset -P '--*='; _files ;;
folders) compset -P '--*='; _files -/ ;;
command\ *)
	(( CURRENT -= ${lines[1]#* } ))
	shift ${lines[1]#* } words
	_normal
	;;
words)
	for line in "${(@)lines[2,-1]}"; do
		offers+=("${${line%%$'\t'*}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
	done
	_describe value offers
	;;
esac
