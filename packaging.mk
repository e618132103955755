# Installing, and the packages. The Makefile includes this.
DATADIR ?= $(PREFIX)/share
DOCDIR ?= $(DATADIR)/doc/pmupipe
BASHDIR ?= $(DATADIR)/bash-completion/completions
ZSHDIR ?= $(DATADIR)/zsh/site-functions

# The short name fmt is a link to pmu-fmt. It stays out of the folder that has the system's fmt.
SHORTDIR = $(if $(filter /bin /usr/bin,$(abspath $(BINDIR))),/usr/lib/pmupipe/bin,$(BINDIR))
SHORT = $(DESTDIR)$(SHORTDIR)/fmt

INSTALLED = $(patsubst fmt,pmu-fmt,$(TOOLS))
DOCUMENTS = $(wildcard README.md CHANGELOG.md docs/*.md docs/*/*)
page_path = $(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $(1)))/$(notdir $(1))

.PHONY: install uninstall dist deb test-install

install: all
	@install -d '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(SHORTDIR)' '$(DESTDIR)$(BASHDIR)' '$(DESTDIR)$(ZSHDIR)'
	install -m 755 $(addprefix $(BIN)/,$(INSTALLED)) '$(DESTDIR)$(BINDIR)'
	@test -e '$(SHORT)' || test -L '$(SHORT)' || ln -sr '$(DESTDIR)$(BINDIR)/pmu-fmt' '$(SHORT)'
	@$(foreach page,$(PAGES),install -D -m 644 $(page) '$(call page_path,$(page))' &&) true
	@$(foreach file,$(DOCUMENTS),install -D -m 644 $(file) '$(DESTDIR)$(DOCDIR)/$(file)' &&) true
	@$(foreach tool,$(INSTALLED),install -m 644 completion/pmupipe.bash '$(DESTDIR)$(BASHDIR)/$(tool)' &&) true
	@sed 's/@TOOLS@/$(INSTALLED)/' completion/pmupipe.zsh | install -m 644 /dev/stdin '$(DESTDIR)$(ZSHDIR)/_pmupipe'
	@test '$(SHORT)' -ef '$(DESTDIR)$(BINDIR)/pmu-fmt' || \
		echo 'There is another $(SHORTDIR)/fmt; write pmu-fmt where the examples have fmt.'
	@test '$(SHORTDIR)' = '$(BINDIR)' || echo 'For the short name fmt, put $(SHORTDIR) first on PATH.'

uninstall:
	@case "$$(readlink '$(SHORT)')" in pmu-fmt | */pmu-fmt) rm '$(SHORT)' ;; esac
	@rm -f $(foreach tool,$(INSTALLED),'$(DESTDIR)$(BINDIR)/$(tool)' '$(DESTDIR)$(BASHDIR)/$(tool)') \
		$(foreach page,$(PAGES),'$(call page_path,$(page))') '$(DESTDIR)$(ZSHDIR)/_pmupipe' \
		$(foreach file,$(DOCUMENTS),'$(DESTDIR)$(DOCDIR)/$(file)')
	@for folder in '$(DESTDIR)$(DOCDIR)' '$(DESTDIR)/usr/lib/pmupipe'; do \
		test ! -d "$$folder" || find "$$folder" -type d -empty -delete; done

RELEASE = pmupipe-$(VERSION)
# By name, so that a recording left in the checkout is not shipped.
SHIPPED = $(wildcard Makefile packaging.mk robustness.mk README.md CHANGELOG.md LICENSE .ci \
	.clang-format .clang-tidy .gitignore completion debian docs lib man scripts src tests)

dist:
	@mkdir -p $(BUILD)
	@tar -czf $(BUILD)/$(RELEASE).tar.gz --transform 's,^,$(RELEASE)/,S' --sort=name \
		--owner=0 --group=0 --numeric-owner --mode=go=u-w $(SHIPPED)
	@echo $(BUILD)/$(RELEASE).tar.gz

# From the tarball, which proves that it is whole and keeps the checkout clean.
deb: dist
	@scripts/packages install build deb
	@rm -rf $(BUILD)/deb && mkdir $(BUILD)/deb && tar -xzf $(BUILD)/$(RELEASE).tar.gz -C $(BUILD)/deb
	@cd $(BUILD)/deb/$(RELEASE) && env -u MAKEFLAGS -u MAKELEVEL dpkg-buildpackage --no-sign
	@lintian --fail-on error,warning $(BUILD)/deb/*.changes
	@ls $(BUILD)/deb/pmupipe_*.deb

test-install: deb
	@scripts/packages install install
	@tests/install/run $(BUILD)/$(RELEASE).tar.gz $(BUILD)/deb/pmupipe_*.deb
