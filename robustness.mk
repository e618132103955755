# make fuzz: a short run of each target in tests/fuzz/targets, or FUZZ_SECONDS of each.
# make soak: long runs of the pipeline.
.PHONY: fuzz fuzzers soak

FUZZ_TARGETS = $(basename $(notdir $(wildcard tests/fuzz/targets/*.c)))
FUZZERS = $(addprefix $(BUILD)/tests/fuzz/targets/,$(FUZZ_TARGETS))
FUZZ_RUNS = $(addprefix fuzz-,$(FUZZ_TARGETS))
FUZZ_BUILD = BUILD=$(BUILD)/fuzz CC=clang \
	CFLAGS='-O1 -g -Wno-pass-failed -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
.PHONY: $(FUZZ_RUNS)

fuzz:
	@scripts/packages install build fuzz
	@$(MAKE) $(BUILD)/fuzz/world/seeds
	@$(MAKE) $(FUZZ_BUILD) fuzzers
	@$(MAKE) -k $(FUZZ_RUNS)

fuzzers: $(FUZZERS)

$(FUZZ_RUNS): fuzz-%:
	@tests/fuzz/run $(BUILD)/fuzz $* $(FUZZ_SECONDS)

$(FUZZERS): %: %.o $(BUILD)/tests/fuzz/fuzz.o $(ARCHIVE)
	@$(LINK) -fsanitize=fuzzer -Wl,--wrap=elffile_open $(MOCKS) -o $@ $^ $(LIBS)

$(BUILD)/tests/fuzz/targets/event: MOCKS = -Wl,--wrap=syscall,--wrap=catalog_suggest

$(BUILD)/tests/fuzz/forge: %: %.o $(ARCHIVE)
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/fuzz/world/seeds: tests/fuzz/seed $(BUILD)/tests/fuzz/forge $(PROGRAMS)
	@rm -rf $(@D) && mkdir -p $(@D)
	@cd $(@D) && PATH='$(abspath $(BIN))':$$PATH '$(abspath $<)' '$(abspath $(word 2,$^))' || \
		{ rm -rf seeds; false; }

soak:
	@scripts/packages install build test soak
	@$(MAKE) all
	bats tests/soak

-include $(wildcard $(BUILD)/tests/fuzz/*.d $(BUILD)/tests/fuzz/targets/*.d)
