// Works out why a run recorded nothing.
#ifndef CALLPROF_DIAGNOSIS_H
#define CALLPROF_DIAGNOSIS_H

#include "preload/shared/board_layout.h"

// The cause and its remedy, for the command whose first word is `program`. The caller frees it.
char *diagnose_empty_run(const char *program, const struct board *board);

// The same, if the way that the program or its libraries were built accounts for it; or NULL.
char *diagnose_build(const char *program, const struct board *board);

// For a run that did record calls: which of the program's own code has no hooks; or NULL.
char *diagnose_partial_build(const char *program);

#endif
