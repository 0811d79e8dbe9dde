// Phases: each thread's open ones, and its share of the timer tree.
#ifndef CALLPROF_PHASES_H
#define CALLPROF_PHASES_H

#include <stdint.h>

// What callprof.h leads to.
void callprof_phase_begin(const char *name);
void callprof_phase_end(void);
void callprof_phase_record(const char *name, double seconds);

// For a phase that ends with a scope or, under --timer, with a call. Closing it also closes those
// left open inside it, and does nothing if it is closed already. The token is never 0, and holds
// across a fork. Call these inside a guard or outside one.
uint64_t phase_open(const char *name);
void phase_close(uint64_t token);

// Closes the phases that an ending thread left open.
void phases_end_thread(void);

#endif
