// A thread that empties the kernel's buffers, which hold only milliseconds of samples. Naming a
// function can take longer than that, so it is left to whoever takes the stretches.
#ifndef CALLPROF_COLLECTOR_H
#define CALLPROF_COLLECTOR_H

#include "report/sampling/stretch.h"

struct losses {
    uint64_t samples, switches;
};

// `events` must outlast it, and it must outlast every stretch that has been taken.
struct collector *collector_start(struct events *events);
void collector_free(struct collector *collector);

// A new array of the struct stretch that have been made since the last call. With `up_to_now`, they
// account for all time so far. `losses` gets those since the start.
GArray *collector_take(struct collector *collector, bool up_to_now, struct losses *losses);

// Ends the thread. What is left can still be taken.
void collector_stop(struct collector *collector);

#endif
