# The Makefile's lint and format targets. `scripts/setup lint` installs the tools.
# `make -k -j2 lint` shows every finding; `make tidy/report/main.c` checks one file.

C_FILES := $(sort $(shell find preload symbolizer report tests scripts \
	-name '*.[ch]' -o -name '*.[ch]pp'))
scripts_run_by = $(shell grep -rlE '^.!/.*\b($(1))$$' scripts .ci tests --exclude='*.*')
SHELL_FILES = $(call scripts_run_by,bash|sh) $(shell find scripts tests -name '*.sh' -o -name '*.bash')
PYTHON_FILES = $(call scripts_run_by,python3) $(shell find scripts tests -name '*.py')
RUFF = PATH="$$CALLPROF_TOOLS/bin:$$PATH" ruff

TIDY_TARGETS := $(addprefix tidy/,$(filter %.c %.cpp,$(C_FILES)))
WARNING_TARGETS := warnings/gcc warnings/clang

.PHONY: format lint lint-format lint-layers lint-shell lint-python lint-tidy $(TIDY_TARGETS) \
	$(WARNING_TARGETS)

format:
	clang-format -i $(C_FILES)
	$(RUFF) format $(PYTHON_FILES)

lint: lint-format lint-layers lint-shell lint-python $(WARNING_TARGETS) lint-tidy

lint-format:
	clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	scripts/check-layers

lint-shell:
	shellcheck $(SHELL_FILES)

lint-python:
	$(RUFF) format --check $(PYTHON_FILES)
	$(RUFF) check $(PYTHON_FILES)
	mypy --strict --scripts-are-modules $(filter scripts/%,$(PYTHON_FILES))

$(WARNING_TARGETS): warnings/%:
	$(MAKE) CC=$* BUILD=$(BUILD)/$@ WERROR=-Werror all $(BUILD)/$@/unit-tests $(BUILD)/$@/system-tests

# Programs that are profiled get only the flags that any user's program would have.
PROFILED_FLAGS := -fopenmp -I. -Ipreload/include -isystem /usr/share/duktape
tidy_flags = $(if $(filter tests/programs/% scripts/%,$(1)), \
	$(PROFILED_FLAGS) $(if $(filter %.cpp,$(1)),-std=gnu++20,-D_GNU_SOURCE=),$(TEST_FLAGS))

tidy/tests/programs/after_inlining/extension.c: PROFILED_FLAGS += $(call system_includes,python3)
tidy/tests/programs/cluster/uneven.c: PROFILED_FLAGS += $(call system_includes,ompi-c)

lint-tidy: $(TIDY_TARGETS)
$(TIDY_TARGETS): tidy/%:
	@clang-tidy --quiet $* -- -fno-caret-diagnostics $(call tidy_flags,$*)
