// The compiler splits a C++20 coroutine. The function with its name only sets it up; the body runs
// in parts with names such as `worker.resume` (clang) and `worker.Frame.actor` (gcc).
#ifndef CALLPROF_COROUTINE_NAMES_H
#define CALLPROF_COROUTINE_NAMES_H

#include "symbolizer/symbol_table.h"

// A new set of the symbols that have a `.resume` part.
GHashTable *coroutine_symbols(const struct symbol_table *table);

// The caller frees the next two results with g_free.

// The coroutine's `func`, given that of a part. NULL for any other function.
char *coroutine_of_func(const char *func);

// The coroutine's signature, given that of a part.
char *coroutine_of_signature(const char *signature);

#endif
