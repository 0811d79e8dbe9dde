// Loads the PATHs of a command line as one profile.
#ifndef CALLPROF_INPUTS_H
#define CALLPROF_INPUTS_H

#include "report/model/profile.h"

struct input_options {
    bool with_paths;     // load call paths; of many profiles, the heaviest of each
    bool decimal_comma;  // for the tables of a folder that gets finished
    bool one_section;    // only the calls of `section` are needed, or of none if that is NULL
    const char *section;
};

// Each of `paths` is a profile folder, a profile.db, a record, or a folder of these; the list ends
// with NULL. A bare preload's unfinished folder is also finished, unless its process still runs.
// NULL if any of them cannot be read.
struct profile *inputs_load(const char *const *paths, struct input_options options, GError **error);

#endif
