// The ways in which a test program is built and run. Each is a row in variant.c.
#ifndef CALLPROF_TESTS_VARIANT_H
#define CALLPROF_TESTS_VARIANT_H

#include <stdbool.h>

#include "tests/support/shell.h"

struct variant {
    const char *c, *cxx;  // the compilers
    const char *flags;
    const char *options;  // of `callprof run`
    bool emulated;        // for AArch64, under qemu-user, with the library $LIBCALLPROF_AARCH64
    bool after_inlining;  // with gcc's hooks of that kind, and with as little inlined as can be
};

// The first rows are gcc and clang at -O0 and -O2, with no options: loop a test over these.
enum { GCC_O0, GCC_O2, CLANG_O0, CLANG_O2, PLAIN_VARIANTS, GCC_AFTER_INLINING = PLAIN_VARIANTS };

extern const struct variant variants[];
extern const int variant_count;

// Builds tests/programs/`source` with hooks as `output` in the test's folder. `flags` come last.
// Equal builds are made once for all tests.
void variant_build(int variant, const char *source, const char *flags, const char *output);

// Runs `command`, whose first word the variant built, under `callprof run -q -o prof`.
struct outcome variant_run(int variant, const char *command);
// The same with other options than the variant's.
struct outcome variant_run_with(int variant, const char *options, const char *command);

#endif
