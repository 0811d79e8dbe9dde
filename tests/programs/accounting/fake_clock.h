// A clock that moves only when the program says so. It stands in for the monotonic clock, or under
// `callprof run` for the sampled one.
#ifndef CALLPROF_FAKE_CLOCK_H
#define CALLPROF_FAKE_CLOCK_H

#include <stdint.h>

// Call it once, from an instrumented function, whose own time may then include some real samples.
void fake_clock_start(void);

void fake_clock_spend(uint64_t ns);

#endif
