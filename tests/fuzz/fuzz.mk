# The Makefile's fuzz targets. docs/development.md says how to use them.

FUZZERS := $(patsubst tests/fuzz/%_fuzzer.c,%,$(wildcard tests/fuzz/*_fuzzer.c))
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SEEDS := $(FUZZ_BUILD)/seeds
FUZZ_SECONDS ?= 60
FUZZ_CHECK_RUNS := 1000

# Slowness and memory past these are findings too. GLib's own allocator would hide from ASan.
run_fuzzer = G_SLICE=always-malloc $(FUZZ_BUILD)/$*_fuzzer -timeout=20 -rss_limit_mb=2048 \
	-malloc_limit_mb=512 -max_len=262144 -artifact_prefix=$(FUZZ_BUILD)/$*-

.PHONY: fuzz fuzzers check-fuzz

fuzz: $(addprefix fuzz/,$(FUZZERS))
fuzz/%: fuzzers $(FUZZ_SEEDS)
	@mkdir -p $(FUZZ_BUILD)/corpus/$*
	$(run_fuzzer) -max_total_time=$(FUZZ_SECONDS) $(FUZZ_BUILD)/corpus/$* $(FUZZ_SEEDS)/$*

check-fuzz: $(addprefix check-fuzz/,$(FUZZERS))
check-fuzz/%: fuzzers $(FUZZ_SEEDS)
	rm -rf $(FUZZ_BUILD)/checked/$* && mkdir -p $(FUZZ_BUILD)/checked/$*
	$(run_fuzzer) -seed=1 -runs=$(FUZZ_CHECK_RUNS) -verbosity=0 -print_funcs=0 \
		$(FUZZ_BUILD)/checked/$* $(FUZZ_SEEDS)/$*

$(FUZZ_SEEDS): tests/fuzz/make-seeds tests/programs/fuzz/specimen.c preload/shared/record_layout.h \
		report/store/schema.c | all
	tests/fuzz/make-seeds $(BUILD) $@ || { rm -rf $@; false; }

fuzzers:
	$(MAKE) CC=clang BUILD=$(FUZZ_BUILD) CFLAGS='-O1 -g' SANITIZE=fuzzer-no-link,address,undefined \
		$(FUZZERS:%=$(FUZZ_BUILD)/%_fuzzer)

# In the make that the rule above starts, $(BUILD) is the fuzzers' folder.
$(FUZZERS:%=$(BUILD)/%_fuzzer): $(BUILD)/%: $(BUILD)/objects/tests/fuzz/%.o $(COMMAND_OBJECTS) \
		$(call objects,tests/fuzz/harness.c tests/fuzz/exercise.c tests/support/every_format.c)
	$(CC) $(SANITIZER_FLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS) $(LDLIBS)
