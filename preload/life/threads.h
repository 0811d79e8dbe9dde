// Each thread's life, from its first call until another thread takes over its tables.
#ifndef CALLPROF_THREADS_H
#define CALLPROF_THREADS_H

#include <stdbool.h>

// What thread_make_ready does for a thread that is not ready.
bool threads_start_this_one(void);

void threads_watch_endings(void);
// Notes the name and the clock of each thread that is running as the process exits.
void threads_note_exit(void);
// In a forked child, on the thread that forked.
void threads_forget(void);

#endif
