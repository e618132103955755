# Each folder in src/ but common/ is a tool, each file in tests/unit/ a test, each page in man/ a
# manual: adding one needs no change here.
VERSION = 0.1.0

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
CFLAGS ?= -O2 -g

# Other builds (sanitized, strict, cross) live in folders of their own.
BUILD ?= build
BIN ?= bin

WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith \
	-Wno-sign-conversion -Wno-missing-field-initializers
LANGUAGE = -std=gnu17 -fopenmp-simd -fno-math-errno -D_GNU_SOURCE -DPMUPIPE_VERSION='"$(VERSION)"' -Ilib -Isrc -I$(BUILD)/gen
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(WARNINGS) -pthread -ffunction-sections $(CFLAGS)
# --as-needed: each tool loads only the libraries that it calls.
LINK = $(CC) -pthread $(CFLAGS) -Wl,--as-needed,--gc-sections $(LDFLAGS)
LIBS = -ldw -lelf -liberty -lcsv -lzstd -llzma -lz -lprotobuf-c -ltraceevent -lncursesw -ltinfo \
	-ldl -lm $(LDLIBS)

TOOLS = $(filter-out common,$(notdir $(wildcard src/*)))
PROGRAMS = $(addprefix $(BIN)/,$(TOOLS))
UNITS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
PAGES = $(patsubst %.scd,$(BUILD)/%,$(wildcard man/*.scd))
SCHEMAS = $(patsubst lib/%.proto,$(BUILD)/gen/%.pb-c.c,$(wildcard lib/*/*.proto))
ARCHIVE = $(BUILD)/libpmupipe.a
objects_in = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(addsuffix /*.c,$(1))))

# An explicit -j on the command line wins.
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc) --no-print-directory
endif

.PHONY: all programs units clean demo test test-unit test-vm test-interop bench \
	lint unique-names format
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: programs $(PAGES)
programs: $(PROGRAMS) $(BIN)/pmu-fmt
units: $(UNITS)

$(BUILD)/packages-checked: scripts/packages.txt
	@CC='$(CC) $(CPPFLAGS) $(CFLAGS)' scripts/packages check build
	@mkdir -p $(@D) && touch $@

$(BUILD)/gen/%.pb-c.c: lib/%.proto | $(BUILD)/packages-checked
	@mkdir -p $(@D)
	protoc-c --proto_path=lib --c_out=$(BUILD)/gen $<

$(BUILD)/gen/%.o: $(BUILD)/gen/%.c
	$(CC) -I$(BUILD)/gen $(CPPFLAGS) -ffunction-sections $(CFLAGS) -c -o $@ $<

$(BUILD)/%.o: %.c Makefile | $(BUILD)/packages-checked $(SCHEMAS)
	@mkdir -p $(@D)
	@echo 'cc $<'
	@$(COMPILE) -MMD -MP -c -o $@ $<

$(ARCHIVE): $(call objects_in,lib/* src/common) $(SCHEMAS:.c=.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(PROGRAMS): $(BIN)/%: $$(call objects_in,src/%) $(ARCHIVE)
	@mkdir -p $(@D)
	@echo 'ld $@'
	@$(LINK) -o $@ $^ $(LIBS)

$(BIN)/pmu-fmt:
	@mkdir -p $(@D)
	ln -sf fmt $@

$(UNITS): %: %.o $(ARCHIVE)
	@$(LINK) -o $@ $^ -lcmocka $(LIBS)

# HY=0, or groff would hyphenate the names of options, columns and events.
$(BUILD)/man/%: man/%.scd | $(BUILD)/packages-checked
	@mkdir -p $(@D)
	scdoc <$< >$@
	@sed -i '/^\.TH /i .nr HY 0' $@

# Embedded by the assembler, of which the compiler's dependency lists know nothing.
$(BUILD)/lib/render/flame.o: lib/render/flame.js lib/render/flame.css

-include $(wildcard $(BUILD)/lib/*/*.d $(BUILD)/src/*/*.d $(BUILD)/tests/unit/*.d)

include packaging.mk
include robustness.mk

clean:
	rm -rf $(BUILD) $(BIN)

demo:
	@scripts/packages install build
	@$(MAKE) all
	@scripts/demo

SANITIZE = BUILD=$(BUILD)/sanitize BIN=$(BUILD)/sanitize/bin \
	CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

test:
	@scripts/packages install build test
	@$(MAKE) all test-unit
	@$(MAKE) $(SANITIZE) test-unit
	bats tests

test-unit: units
	@status=0; for unit in $(UNITS); do $$unit || status=1; done; exit $$status

test-vm:
	@scripts/packages install build test vm
	+@tests/vm/run

# As root, perf mounts tracefs and leaves it there.
OWN_MOUNTS = $(shell unshare -m true 2>/dev/null && echo unshare -m)

test-interop:
	@scripts/packages install build test interop
	@$(MAKE) all
	$(OWN_MOUNTS) bats tests/interop

bench:
	@scripts/packages install build bench
	@$(MAKE) all
	@$(OWN_MOUNTS) tests/bench/run $(JOBS)

C_FILES = $(sort $(shell find lib src tests -name '*.[ch]'))
SHELL_FILES = $(sort $(shell grep -rlE '^.!.*\b(sh|bash|bats)$$' .ci scripts tests docs) \
	$(shell find tests completion -name '*.bash'))
TIDIED = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

lint:
	@scripts/packages install build test lint
	@clang-format --dry-run --Werror $(C_FILES)
	@shellcheck -x $(SHELL_FILES)
	@scripts/check-layers
	@$(MAKE) BUILD=$(BUILD)/strict BIN=$(BUILD)/strict/bin CFLAGS='-O2 -Werror' programs units unique-names
	@$(MAKE) -k $(TIDIED)

# From an archive the linker would take the first of two functions with one name, in silence.
unique-names: $(PROGRAMS)
	@$(foreach tool,$(TOOLS),$(LD) -r -o $(BUILD)/whole.o $(call objects_in,src/$(tool)) --whole-archive $(ARCHIVE) &&) true

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(SCHEMAS)
	@mkdir -p $(@D)
	@echo 'clang-tidy $<'
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics && touch $@

format:
	@clang-format -i $(C_FILES)
