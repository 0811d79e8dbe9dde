// Profiles with known single calls, for tests that run no program.
#ifndef CALLPROF_TESTS_SLOW_PROFILE_H
#define CALLPROF_TESTS_SLOW_PROFILE_H

#include "report/model/slow_calls.h"

#define US UINT64_C(1000)
#define MS (1000 * US)

// Process 40, of this rank, whose thread 41 has yet to call anything.
struct profile *slow_profile_new(int rank);

// Counts `calls` calls that each took `each_ns`, of which `blocked_ns` were blocked in the function
// itself. `stack` is as `main>serve`, and ends with the function.
void slow_profile_count(struct profile *profile, const char *stack, uint64_t calls,
                        uint64_t each_ns, uint64_t blocked_ns);

// Counts one call, and keeps it among the slowest and in the timeline. `call` needs only its times
// and its ending; what is neither blocked nor preempted is work.
void slow_profile_keep(struct profile *profile, const char *stack, struct call call);

// In one second, main calls handle 1000 times for 20 us. Once more, at 100 ms and in the section
// `step`, handle takes 52 ms: 1 in parse and 50 in look_up, which is blocked in lock.
struct profile *slow_profile_with_stall(int rank);

#endif
