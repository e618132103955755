#!/usr/bin/env bats
# make install, uninstall and dist. make test-install tries the packages in a fresh system.
load helper

# Installs the tools under test as they are, without building.
make_here() {
	env -u MAKEFLAGS -u MAKELEVEL make -s -C "$ROOT" -o all BIN="$BIN" "$@"
}

need_pages() { [[ -e $ROOT/build/man/pmupipe.5 ]] || skip "the manual has not been built"; }

@test "the installed tools run the pipeline, and fmt still formats prose" {
	need_pages
	make_here install DESTDIR="$SCRATCH/a root" PREFIX=/opt/p
	local prefix="$SCRATCH/a root/opt/p"
	PATH=$prefix/bin:/usr/bin:/bin
	same "$(printf 'plain\nprose\n' | fmt)" 'plain prose'
	ls "$prefix"/share/{man/man1/pmu-fmt.1,man/man5/pmupipe.5,bash-completion/completions/histo}
	contains "$(head -n 1 "$prefix/share/zsh/site-functions/_pmupipe")" ' pmu-count '
	need_perf
	workload faults
	contains "$(pmu-sample -e page-faults:u -c 1 ./faults | symbolize | histo -s dso,sym | fmt)" touch_300
}

@test "uninstall removes all that install made" {
	need_pages
	local prefix
	for prefix in /usr/local /usr; do
		make_here install DESTDIR="$SCRATCH/root" PREFIX=$prefix
		make_here uninstall DESTDIR="$SCRATCH/root" PREFIX=$prefix
		same "$(find root ! -type d -o -name 'pmupipe*')" ''
	done
}

@test "another fmt is neither replaced nor removed, and /usr/bin never gets ours" {
	need_pages
	mkdir -p root/usr/local/bin
	echo theirs >root/usr/local/bin/fmt
	contains "$(make_here install DESTDIR="$SCRATCH/root")" 'There is another /usr/local/bin/fmt'
	make_here uninstall DESTDIR="$SCRATCH/root"
	same "$(<root/usr/local/bin/fmt)" theirs
	contains "$(make_here install DESTDIR="$SCRATCH/root" PREFIX=/usr/)" 'put /usr/lib/pmupipe/bin first on PATH'
	[[ ! -e root/usr/bin/fmt && root/usr/lib/pmupipe/bin/fmt -ef root/usr/bin/pmu-fmt ]]
}

@test "the tarball has every file of the repository" {
	git -C "$ROOT" ls-files >tracked 2>/dev/null && [[ -s tracked ]] || skip "this is not a git checkout"
	tar -tzf "$(make_here dist BUILD="$SCRATCH")" | cut -d/ -f2- | sort >shipped
	same "$(sort tracked | comm -23 - shipped)" ''
}

@test "the Debian package has the build's version and needs" {
	same "$(sed -n '1s/.*(\(.*\)).*/\1/p' "$ROOT/debian/changelog")" "$(histo --version | awk '{ print $NF }')"
	same "$(sed -n 's/^ \([a-z0-9+-]*\),$/\1/p' "$ROOT/debian/control" | sort)" \
		"$(awk '$1 == "build" && $2 != "gcc" && $2 != "libc6-dev" { print $2 }' "$ROOT/scripts/packages.txt" | sort)"
}
