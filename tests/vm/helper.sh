#!/bin/sh
# What every case can call. Tests run under set -e, as root, in busybox's shell.

# same ACTUAL EXPECTED
same() {
	[ "$1" = "$2" ] && return
	printf 'expected:\n%s\nactual:\n%s\n' "$2" "$1" >&2
	return 1
}

# contains TEXT PART
contains() {
	case $1 in *"$2"*) return ;; esac
	printf 'expected to find: %s\nin:\n%s\n' "$2" "$1" >&2
	return 1
}

# between NUMBER LOWEST HIGHEST
between() {
	awk -v n="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(n ~ /^[0-9.]+$/ && n + 0 >= low && n + 0 <= high) }' && return
	printf 'expected %s to %s, not "%s"\n' "$2" "$3" "$1" >&2
	return 1
}

# columns NAME... <STREAM: those columns of each record, separated by spaces.
columns() {
	awk -F'\t' -v names="$*" '
		BEGIN { count = split(names, name, " ") }
		$1 == "#fields" { for (i = 2; i <= NF; i++) at[$i] = i - 1 }
		/^#/ { next }
		{ for (i = 1; i <= count; i++) printf "%s%s", $at[name[i]], i < count ? " " : "\n" }'
}

as_nobody() { su nobody -c "PATH=$PATH $*"; }

# Loads the NVMe driver, as the modules nvme and nvme_core. It brings /dev/nvme0n1 and a sensor.
load_nvme() {
	read -r order </modules/order
	for module in $order; do
		for file in "/modules/$module".ko*; do
			[ ! -e "$file" ] || insmod "$file" 2>/dev/null || true
		done
	done
	for _ in $(seq 100); do
		[ -e /dev/nvme0n1 ] && [ -e /sys/class/hwmon/hwmon0 ] && return
		sleep 0.1
	done
	echo 'the NVMe disk did not appear' >&2
	return 1
}
