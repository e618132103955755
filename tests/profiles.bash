# shellcheck shell=bash
# Profiles for the tests of histo and pmu-diff.

# profile "PERIOD STACK [COLUMN=VALUE...]"...: one named sample for each argument. A frame is
# written dso:sym, or sym alone for app; those of the dso "kernel" are the kernel's. An argument
# that starts with # is a metadata line, with | for TAB. END, if set, replaces the #end line.
profile() {
	printf '%s\n' "$@" | awk -v end="${END-#end|duration=1.000000000|status=0}" '
		function meta(line) { gsub(/\|/, "\t", line); print line }
		BEGIN {
			OFS = "\t"
			meta("#pmupipe|1|samples")
			meta("#host|name=" (ENVIRON["HOST_NAME"] == "" ? "alpha" : ENVIRON["HOST_NAME"]))
			meta("#cpu|id=0|socket=0\n#cpu|id=1|socket=0\n#cpu|id=2|socket=1")
			meta("#run|clock=monotonic|time=1.000000000|utc=2024-02-29T23:59:58.500000000Z")
			meta("#fields|time|cpu|pid|tid|comm|event|period|mode|ip|dso|sym|symoff|stack")
			meta("#types|time|int|int|int|text|text|int|text|hex|text|text|hex|text")
		}
		/^#/ { meta($0); next }
		NF {
			v["time"] = "1.000000000"; v["cpu"] = 0; v["pid"] = v["tid"] = 7
			v["comm"] = "app"; v["event"] = "cycles"
			for (i = 3; i <= NF; i++) { split($i, pair, "="); v[pair[1]] = pair[2] }
			count = split($2, frames, ";")
			stack = ""
			for (i = 1; i <= count; i++) {
				dso = split(frames[i], part, ":") > 1 ? part[1] : "app"
				sym = part[dso == "app" && part[1] != "app" ? 1 : 2]
				stack = stack (i > 1 ? ";" : "") dso "`" sym (dso == "kernel" ? "`k" : "")
			}
			print v["time"], v["cpu"], v["pid"], v["tid"], v["comm"], v["event"], $1,
				dso == "kernel" ? "k" : "u", "0x1000", dso, sym, "0x0", stack
		}
		END { if (end != "") meta(end) }'
}

# random_profile SEED COUNT: so many samples of two events, with recursion and varying periods.
random_profile() {
	local lines
	mapfile -t lines < <(awk -v seed="$1" -v count="$2" '
		function pick(n) { seed = seed * 16807 % 2147483647; return int(seed / 7) % n }
		BEGIN {
			for (i = 0; i < count; i++) {
				stack = "main"
				for (depth = pick(6); depth > 0; depth--)
					stack = stack ";lib" pick(2) ":f" pick(5)
				if (!pick(4))
					stack = stack ";kernel:f" pick(3)
				pid = 9 + pick(3)
				printf "%d %s pid=%d tid=%d comm=c%d cpu=%d time=%d.%09d event=%s\n",
					1 + pick(999983), stack, pid, pid + 100 * pick(2), pid, pick(3),
					1 + i / 100, i % 100 * 10000000, !i || pick(3) ? "cycles" : "faults"
			}
		}')
	profile '#event|name=cycles' '#event|name=faults' "${lines[@]}"
}

# noisy_runs SEED RUNS SPREAD HOT ALL: histograms of runs of 12,000 samples in 200 functions, as
# Poisson sampling draws them. Each run is slower or faster as a whole by a normal SPREAD percent,
# and each function by half of that. f1, a fifth of the time, is HOT percent slower, and all ALL.
noisy_runs() {
	awk -v seed="$1" -v runs="$2" -v spread="$3" -v hot="$4" -v all="$5" '
		function uniform() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
		function normal() { return sqrt(-2 * log(uniform())) * cos(6.2831853 * uniform()) }
		function poisson(mean,    count, product) {
			if (mean > 200)
				return int(mean + sqrt(mean) * normal() + 0.5)
			for (product = uniform(); product > exp(-mean); product *= uniform())
				count++
			return count + 0
		}
		BEGIN {
			for (i = 0; i < 10; i++) uniform()
			for (run = 0; run < runs; run++) {
				print "#pmupipe\t1\thistogram\n#fields\tsamples\tperiod\tevent\tdso\tsym"
				print "#types\tint\tint\ttext\ttext\ttext"
				pace = (1 + spread / 100 * normal()) * (1 + all / 100)
				for (f = 1; f <= 200; f++) {
					mean = 2400 / f ^ 1.065 * pace * (1 + spread / 200 * normal())
					count = poisson(mean * (f == 1 ? 1 + hot / 100 : 1))
					if (count)
						printf "%d\t%d000\tcpu-clock\tapp\tf%d\n", count, count * 250, f
				}
				print "#end"
			}
		}'
}

# rows NAME... <STREAM: those columns, with no zeros after a point, and with commas between rows.
rows() {
	columns "$@" | sed -E 's/(\.[0-9]*[1-9])0+\b/\1/g; s/\.0+\b//g' | paste -sd,
}

# metadata NAME <STREAM: those lines, without the name, and with spaces for TABs.
metadata() {
	sed -n "s/^#$1\t//p" | tr '\t' ' ' | sed -E 's/(\.[0-9]*[1-9])0+\b/\1/g; s/\.0+\b//g'
}
