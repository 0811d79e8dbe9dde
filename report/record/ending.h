// Puts into words how a process ended.
#ifndef CALLPROF_ENDING_H
#define CALLPROF_ENDING_H

#include "preload/shared/record_layout.h"

// As the rest of a sentence about the process: "exited 0". The caller frees it.
char *ending_describe(enum record_ending ending, int status, bool live);

#endif
