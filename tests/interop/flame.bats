#!/usr/bin/env bats
load ../helper
load ../streams

# browse FILE: the page's DOM once it has loaded.
browse() {
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update
		'--host-resolver-rules=MAP * ~NOTFOUND' '--window-size=1200,600' "--user-data-dir=$PWD/browser")
	((EUID != 0)) || flags+=(--no-sandbox)
	timeout 120 chromium "${flags[@]}" --dump-dom "file://$PWD/$1" 2>browser.log
}

@test "a flame graph zooms, searches and shows figures in Chromium" {
	cp "$BATS_TEST_DIRNAME/flame-driver.js" .
	mixed_samples | sed 's|^other|<script>alert(1)</script>|' | fmt --flame |
		sed '$i<script href="flame-driver.js"/>' >flame.svg
	same "$(browse flame.svg | sed -n 's/^saw //p')" "\
hues: 4
start: 85 65 55 20
zoom: 100 100 85 0
hover: sys_read ([kernel.kallsyms]): 10.00%, 1 sample, total 10 ns
recursion: 3 frames, Matched: 35.00%
pattern: 2 frames, Matched: 65.00%
brackets: 1 frames, Matched: 15.00%
bad pattern: 0 frames, Matched: 0.00%
reset: 85 65 55 20 0
markup: 2"
}
