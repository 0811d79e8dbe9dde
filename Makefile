# Builds the library, its exit helper, the command and the tests. Fetches nothing.

VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g
# Flags left over from profiling would make the hooks call themselves. With the fast-math ones, gcc
# links in a constructor that changes the profiled program's arithmetic.
override CFLAGS := $(filter-out -finstrument-function% %/callprof.specs -pg -ffast-math \
	-funsafe-math-optimizations,$(patsubst -Ofast,-O3,$(CFLAGS)))
PKG_CONFIG ?= pkg-config
# Set by CI. A newer compiler's new warning must not stop a user's build.
WERROR ?=
# Sanitizers for the command and the tests; the library never gets them, as it enters other programs.
SANITIZE ?=
# Where scripts/setup puts the tools that Debian lacks. The tests look there for bin/python.
export CALLPROF_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/callprof/tools

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 $(WERROR)
BASE_FLAGS := -std=gnu11 -D_GNU_SOURCE -DCALLPROF_VERSION='"$(VERSION)"' -I. $(WARNINGS)

PACKAGES := glib-2.0 libdw libelf sqlite3 jansson zlib gsl
system_includes = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1)))
COMMAND_FLAGS = $(BASE_FLAGS) $(call system_includes,$(PACKAGES))
COMMAND_LIBS = $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lunwind-generic -lunwind -liberty -lm
TEST_FLAGS = $(COMMAND_FLAGS) $(call system_includes,check) -DSOURCE_FOLDER='"$(CURDIR)"' \
	-DBUILD_FOLDER='"$(abspath $(BUILD))"'
TEST_LIBS = $(COMMAND_LIBS) $(shell $(PKG_CONFIG) --libs check)
SANITIZER_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)

# These follow CFLAGS: the hooks must never call a checking wrapper that could end the program.
PRELOAD_FLAGS := -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-stack-protector \
	-fno-lto -U_FORTIFY_SOURCE -Wp,-U_FORTIFY_SOURCE
# initfirst makes the exit handler the first registered, and so the last to run.
PRELOAD_LINK := -shared -Wl,-soname,libcallprof.so -Wl,-z,initfirst,-z,now,-z,nodelete,-z,defs \
	-Wl,--version-script=preload/exports.map

objects = $(patsubst %,$(BUILD)/objects/%.o,$(basename $(1)))
PRELOAD_OBJECTS := $(call objects,$(wildcard preload/*.c preload/*/*.c))
HELPER_OBJECT := $(call objects,preload/helper/exit_helper.c)
PRELOAD_OBJECTS := $(filter-out $(HELPER_OBJECT),$(PRELOAD_OBJECTS))
GCC_FILES := $(patsubst preload/gcc/%,$(BUILD)/gcc-files/%,$(wildcard preload/gcc/*))
COMMAND_OBJECTS := $(call objects,$(wildcard symbolizer/*.c report/*/*.c))
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
UNIT_OBJECTS := $(call objects,$(wildcard tests/unit/*.c) preload/counting/spare_registers.c)
SYSTEM_OBJECTS := $(call objects,$(wildcard tests/system/*.c))

.PHONY: all preload check check-unit check-system check-aarch64 check-clang clean
.DELETE_ON_ERROR:

all: preload $(BUILD)/callprof
preload: $(BUILD)/libcallprof.so $(BUILD)/callprof-exit $(GCC_FILES)

$(GCC_FILES): $(BUILD)/gcc-files/%: preload/gcc/%
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/libcallprof.so: $(PRELOAD_OBJECTS) preload/exports.map
	$(CC) $(CFLAGS) $(LDFLAGS) $(PRELOAD_LINK) -o $@ $(PRELOAD_OBJECTS)

# Static, so that it starts whatever the program did to its limits, descriptors or root folder.
$(BUILD)/callprof-exit: $(HELPER_OBJECT)
	$(CC) $(CFLAGS) $(LDFLAGS) -static -o $@ $^

$(BUILD)/callprof: $(call objects,report/main.c) $(COMMAND_OBJECTS)
	$(CC) $(CFLAGS) $(SANITIZER_FLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS) $(LDLIBS)

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(TEST_SUPPORT) $(COMMAND_OBJECTS)
$(BUILD)/system-tests: $(SYSTEM_OBJECTS) $(TEST_SUPPORT) $(COMMAND_OBJECTS)
$(BUILD)/unit-tests $(BUILD)/system-tests:
	$(CC) $(CFLAGS) $(SANITIZER_FLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS) $(LDLIBS)

$(BUILD)/objects/preload/%.o: preload/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(PRELOAD_FLAGS) -MMD -MP -c -o $@ $<

# preload/system/vectors.h gives the reason. Hooks reach the other files only inside a guard.
USES_FLOATING_POINT := preload/hooks/calibration.c preload/sections/sections.c \
	$(wildcard preload/phases/*.c)
$(filter-out $(call objects,$(USES_FLOATING_POINT)),$(PRELOAD_OBJECTS)): \
	PRELOAD_FLAGS += -mgeneral-regs-only

# preload/hooks/hook_entry.h gives the reason.
$(call objects,preload/hooks/fast_path.c): PRELOAD_FLAGS += -fomit-frame-pointer

$(BUILD)/objects/tests/%.o: tests/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZER_FLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(COMMAND_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZER_FLAGS) -MMD -MP -c -o $@ $<

# The assembler embeds these files, so the compiler does not list them as dependencies.
$(call objects,report/html/html.c report/html/document.c): $(wildcard report/html/page/*)
$(call objects,report/compare/difference_html.c): $(wildcard report/compare/page/*)
$(call objects,report/bench/output_html.c): report/bench/page_start.html

check: check-unit check-system
check-unit: $(BUILD)/unit-tests all
	$(BUILD)/unit-tests
check-system: $(BUILD)/system-tests all
	$(BUILD)/system-tests
# The scenarios under qemu-user, with a cross-built library and this machine's command.
check-aarch64: $(BUILD)/system-tests all
	$(MAKE) CC=aarch64-linux-gnu-gcc BUILD=$(BUILD)/aarch64 preload
	LIBCALLPROF_AARCH64="$(abspath $(BUILD))/aarch64/libcallprof.so" \
		CK_RUN_SUITE='scenarios aarch64_patching' $(BUILD)/system-tests
# Another compiler orders the hooks' loads and stores otherwise, and calls other parts of libc.
check-clang: warnings/clang
	CK_RUN_SUITE='linkage accounting scenarios' $(BUILD)/warnings/clang/system-tests

clean:
	rm -rf $(BUILD)

include scripts/install.mk
include scripts/lint.mk
include tests/fuzz/fuzz.mk

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d)
