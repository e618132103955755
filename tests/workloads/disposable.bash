# shellcheck shell=bash
# Usage: bash disposable.bash COUNT PROGRAM [ARGUMENT...]
# Runs the program, then so many copies that replace each other, then the program again.
# If it has no build id, each copy is another build.
set -e
"${@:2}"
for ((copy = 0; copy < $1; copy++)); do
	# A copy outlives its run for a while, so that a sampler has time to open it.
	name=./disposable$((copy % 200))
	cp --remove-destination "$2" "$name"
	echo "$copy" >>"$name"
	"$name" "${@:3}"
done
"${@:2}"
