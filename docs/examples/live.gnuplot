# Plots the first four series of pmu-count --wide while the count runs, redrawing for each row:
#
#     pmu-count -A -I 500 -e page-faults --wide >counts.tsv &
#     gnuplot -c live.gnuplot counts.tsv $!
#
# It ends when that process does. With a third argument, it draws into that SVG file instead of
# a window.
if (ARGC < 2) { print "usage: gnuplot -c live.gnuplot FILE PID [PICTURE.svg]"; exit status 2 }
data = ARG1
pid = ARG2 + 0
to_file = ARGC > 2

if (to_file) { set terminal svg size 760,300 font "sans,12" background "white" }
set termoption noenhanced
set datafile separator tab
set key autotitle columnheader outside right top
set xlabel "seconds"
set ylabel "count in the interval"
set yrange [0:*]
set offsets 0, 0, 1, 0
set grid ytics
set border 3
set tics nomirror

drawn = 0
running = 1
while (running) {
	# Asked before the file is read, so that the last rows are drawn too.
	running = system(sprintf("ps -o stat= -p %d | grep -vc Z || true", pid)) + 0
	rows = system(sprintf("grep -c '^[0-9]' '%s' 2>/dev/null || true", data))
	rows = rows eq "" ? 0 : rows + 0
	if (rows > 1 && rows > drawn) {
		columns = words(system(sprintf("head -n 1 '%s' | tr ' ' _", data)))
		if (to_file) { set output ARG3 }
		# Each event has two columns: its count, then its metric.
		plot for [i = 2:(columns < 8 ? columns : 8):2] data using 1:i with lines linewidth 2
		if (to_file) { unset output }
		drawn = rows
	}
	if (running) { pause 0.2 }
}
