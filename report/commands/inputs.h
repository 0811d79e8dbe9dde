// Loads the PATHs of a command line as one profile.
#ifndef CALLPROF_INPUTS_H
#define CALLPROF_INPUTS_H

#include "report/folder/input_read.h"

// Finds, reads and merges what `paths` stand for; see input_search. NULL if any cannot be read.
//
// This is the one step of `report`, `diff` and `flags` that changes their input: a bare preload's
// folder whose process has ended is finished once it has been read, as the library tells its user
// to expect. `decimal_comma` is for the tables of that folder.
struct profile *inputs_load_and_finish(const char *const *paths, struct input_options options,
                                       bool decimal_comma, GError **error);

#endif
