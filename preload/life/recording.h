// Makes the process's record, at its first call.
#ifndef CALLPROF_RECORDING_H
#define CALLPROF_RECORDING_H

#include <stdbool.h>

// Creates the record and opens the hooks, unless that is done. False when this process cannot
// record. Call it inside a guard.
bool recording_start(void);

#endif
