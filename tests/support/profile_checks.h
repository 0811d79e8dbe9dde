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
//   repairs, lost, warnings, processes, threads, evened_out
//   other_warnings  all but those of missed samples
void assert_profile(const char *folder, const char *expectations);

// The same, for a run under --throttle. A throttled function may have fewer calls, and what it
// called may be counted under another caller.
void assert_throttled_profile(const char *folder, const char *expectations);

// The same, for a run under --fast. There a function without hooks is the caller of what it calls,
// where `expectations` name the nearest one that has them; and no call is ever repaired.
void assert_counted_profile(const char *folder, const char *expectations);

// Functions, callers and paths must add up to the same calls and the same time, with no help from
// the reader.
void assert_totals_agree(const char *folder);

// The same where hooks may have been cut short, for which the reader makes up.
void assert_totals_are_evened_out(const char *folder);

#endif
