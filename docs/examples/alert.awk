# Prints a line, at once, for each interval in which a count is above the limit:
#
#     pmu-count -I 1000 -x, -e context-switches | awk -v limit=50000 -f alert.awk
#
# mawk reads a pipe in blocks unless it is given -W interactive.
BEGIN { FS = "," }

# With -I, the fields start: time, count, unit, event. A missing count is in <angle brackets>.
$2 !~ /^</ && $2 + 0 > limit + 0 {
	printf "%.1f s: %s %s\n", $1, $2, $4
	fflush()
}
