// Counts the lengths of calls, and logs what has changed at each boundary of a section.
#ifndef CALLPROF_HISTOGRAMS_H
#define CALLPROF_HISTOGRAMS_H

#include "preload/tables/thread.h"

// Adds to a bucket, or to one of the sums after them. False, with nothing changed, when that would
// take a guard.
bool histogram_try_add(struct thread_function *callee, uint32_t bucket, uint64_t amount);

// The same, under the lock. If memory has run out, the amount is lost.
void histogram_add(struct thread_function *callee, uint32_t bucket, uint64_t amount);

// Appends the changes since the last time to the record's log, and returns its length. Call it
// under the lock.
uint32_t histograms_log_changes(void);

void histograms_forget(void);

#endif
