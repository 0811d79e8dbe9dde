// A profile as --fast makes them, built through the model, for tests that run no program.
#ifndef CALLPROF_TESTS_FAST_PROFILE_H
#define CALLPROF_TESTS_FAST_PROFILE_H

#include "report/model/profile.h"

// One thread, of rank 0, with these self times in milliseconds and these counts:
//
//     main (1 call) 10 > work (6) 400 > memcpy 90 > [kernel] 10
//     main > qsort 100 > compare (5000) 200
//     main > qsort > tiny (7), which no sample saw
//     main > memcpy 30
//     main > compare (not counted) 60 > work (2) 100
//
// The functions without a count are in libc.so.6. Without `hooks`, none has one. The lines of work
// are in app.c and inline.h, which this writes in the current folder: app.c:4 300, app.c:5 50,
// inline.h:2 120, and 30 on no line. compare has 260 on app.c:8.
struct profile *fast_profile(bool hooks);

// The edge between two of its functions.
struct edge *fast_profile_edge(const struct profile *profile, const char *caller,
                               const char *callee);

#endif
