// Decides which functions a FUNC on the command line names, and finds names near a mistyped one.
#ifndef CALLPROF_MATCH_H
#define CALLPROF_MATCH_H

#include <stdbool.h>
#include <stddef.h>

// Whether `pattern` is `func`, its tail after a `::`, or the whole `signature`. Spaces count only
// between two words, so `area(int,int)` is `area(int, int)`. What matches a C++20 coroutine
// also matches the functions that the compiler made of its body.
bool func_matches(const char *pattern, const char *func, const char *signature);

// The few of `names` that are nearest to `pattern`, best first, as `a, b or c`; NULL when none is
// near. `names` may hold repeats. The caller frees the result with g_free.
char *near_names(const char *pattern, const char *const *names, size_t count);

#endif
