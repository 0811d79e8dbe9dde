// Reads the profile of running processes: all of it so far, or one window of time.
#ifndef CALLPROF_OBSERVATION_H
#define CALLPROF_OBSERVATION_H

#include "report/model/profile.h"
#include "symbolizer/symbolizer.h"

struct observation;

// Follows `pid` if it records calls, and otherwise those of its descendants that do. NULL, with the
// reason, when none does. `symbolizer` must outlive the result.
struct observation *observation_new(int32_t pid, struct symbolizer *symbolizer, GError **error);
void observation_free(struct observation *observation);

typedef struct observation Observation;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observation, observation_free)

// From now on, what came before is left out. `start_ns` gets the moment, on CLOCK_MONOTONIC.
bool observation_open_window(struct observation *observation, uint64_t *start_ns, GError **error);

// Call it often during a window: it notes when processes end, and takes in new descendants. False
// once there is nothing left to wait for.
bool observation_update(struct observation *observation);

// The profile up to now. NULL on failure.
struct profile *observation_read(struct observation *observation, GError **error);

#endif
