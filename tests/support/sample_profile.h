// Profiles with known figures, built through the model, for tests that run no program.
#ifndef CALLPROF_TESTS_SAMPLE_PROFILE_H
#define CALLPROF_TESTS_SAMPLE_PROFILE_H

#include "report/model/profile.h"

// One thread in which main runs f>f>f>leaf and then a>b>a>b. Each call costs, by itself: main 1,
// f 10, leaf 5, a 100 and b 1000 ns. Half of a's time is blocked, a tenth of b's is preempted, and
// the rest is work. It also has the section `step`, two timers and a via.
struct profile *sample_profile(void);

// Adds a function that main calls three times, for `time_ns` in all, and returns its id.
uint32_t sample_add_callee(struct profile *profile, const char *func, uint64_t time_ns);

// Puts the call of main on a timeline, as a run under the default clock has.
struct profile *sample_with_timeline(struct profile *profile);

// Writes the profile as a folder, and frees it.
void sample_save(struct profile *profile, const char *folder);

#endif
