// Demangles C++ and Rust names within fixed bounds on stack, memory and time.
#ifndef CALLPROF_DEMANGLE_H
#define CALLPROF_DEMANGLE_H

#include <stdbool.h>

enum {
    DEMANGLE_MAX_INPUT = 16 * 1024,
    DEMANGLE_MAX_OUTPUT = 256 * 1024,
};

// The text, for the caller to free; NULL when `symbol` is not mangled or exceeds a bound. Without
// `with_types` it has no return type or parameters, but those of enclosing functions remain.
char *demangle(const char *symbol, bool with_types);

#endif
