# shellcheck shell=bash
# Recordings from real hardware, which belong to other projects and are kept outside this one.
RECORDINGS=${PMUPIPE_RECORDINGS:-$ROOT/../shared/recordings}

need_recordings() {
	[[ -f $RECORDINGS/hybrid-intel.data ]] || skip "needs the recordings in PMUPIPE_RECORDINGS"
}

# recording NAME [OPTION...]: its samples, as a raw stream.
recording() {
	pmu-import --force "${@:2}" "$RECORDINGS/$1.data"
}
