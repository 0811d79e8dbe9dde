// Profiles with known figures, for the checks of the HTML report in tests/readers/.
#ifndef CALLPROF_TESTS_PAGE_PROFILES_H
#define CALLPROF_TESTS_PAGE_PROFILES_H

#include "report/model/profile.h"

// Adds a thread that works in one call of the first function.
void page_add_thread(struct profile *profile, const char *name, uint64_t time_ns);

// Markup and control characters in every kind of name.
struct profile *page_hostile_profile(void);

// Four pairs of functions that share their names.
struct profile *page_overloads_profile(void);

// One stack of 40 functions that each take as long by themselves.
struct profile *page_chain_profile(void);

// Three threads in which serve calls crunch, which works, and fetch, which is mostly blocked. A
// fourth only sleeps. Of 11 episodes, the third waits longer and the seventh works longer. It also
// has three warnings, and a timer that sums the three threads.
struct profile *page_threads_profile(void);

// slow_profile_with_stall, 7 ms after the start of a process that has no timeline. It also has a
// phase, a second thread, and a slowest call that the timeline has dropped.
struct profile *page_stall_profile(void);

#endif
