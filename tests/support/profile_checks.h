// Checks a profile folder that the product wrote.
#ifndef CALLPROF_TESTS_PROFILE_CHECKS_H
#define CALLPROF_TESTS_PROFILE_CHECKS_H

#include <stdint.h>

// The rows of a query on the folder's profile.db: cells joined by `|`, and rows by newlines.
const char *query_text(const char *folder, const char *sql);
uint64_t query_number(const char *folder, const char *sql);

// `expectations` are words of the form `subject=N` or `subject=LOW..HIGH`. A subject is
//   caller>callee   that edge's ncalls. The caller is `*` for any, and empty for none.
//                   A callee that is named must have no caller that is not.
//   repairs, lost, warnings, processes, threads
void assert_profile(const char *folder, const char *expectations);

// Functions, callers and paths must add up to the same calls and the same time.
void assert_totals_agree(const char *folder);

#endif
