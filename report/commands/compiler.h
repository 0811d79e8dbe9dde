// Tells compilers apart, and knows the flags that make each call the hooks.
#ifndef CALLPROF_COMPILER_H
#define CALLPROF_COMPILER_H

#include <glib.h>
#include <stdbool.h>

enum compiler_family { COMPILER_GCC, COMPILER_CLANG };

// $CC, or `cc` when that is empty.
const char *compiler_default(void);

// Asks the compiler, since `cc` or `mpicc` can be either. `command` may have several words, as in
// `ccache gcc`. gfortran counts as gcc.
bool compiler_identify(const char *command, enum compiler_family *family, GError **error);

// Tries them. `flags` are words with one space between them.
bool compiler_accepts(const char *command, const char *flags);

const char *compiler_flags(enum compiler_family family);

#endif
