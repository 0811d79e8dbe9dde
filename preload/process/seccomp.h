// Tells whether the program has put itself under a seccomp filter since it started.
#ifndef CALLPROF_SECCOMP_H
#define CALLPROF_SECCOMP_H

#include <stdbool.h>

void seccomp_note_start(void);

// Of the calling thread. True also when that can no longer be found out.
bool seccomp_has_tightened(void);

#endif
