// Puts into words how a process ended.
#ifndef CALLPROF_ENDING_H
#define CALLPROF_ENDING_H

#include "preload/shared/record_layout.h"

// As the rest of a sentence about the process: "exited 0". The caller frees it.
char *ending_describe(enum record_ending ending, int status, bool live);

// These two take such words, which profile.db stores, so the words never change.

// Whether nothing shows that the process stopped before it had done its work.
bool ending_is_clean(const char *words);
// Whether it crashed or was killed outright, which is never how a program is meant to stop.
bool ending_is_violent(const char *words);

#endif
