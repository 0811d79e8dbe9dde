// Reads each function's slowest calls and the timeline, and adds the calls that are still open.
#ifndef CALLPROF_LONG_CALLS_H
#define CALLPROF_LONG_CALLS_H

#include "report/record/capture.h"
#include "report/record/catalog.h"

// For the profile's last process. A window gets the calls that reach into it.
void long_calls_add(const struct capture *capture, struct catalog *catalog,
                    struct profile *profile);

#endif
