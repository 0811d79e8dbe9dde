// Finds the profiles and records that PATHs stand for. It changes no file.
#ifndef CALLPROF_INPUT_SEARCH_H
#define CALLPROF_INPUT_SEARCH_H

#include <glib.h>

// A profile.db, or records that are read together.
struct input {
    char *store;
    GPtrArray *records;  // char *
    char *unfinished;    // the bare preload's folder that holds the records, or NULL
    char *loss;          // a sentence, if processes that belong with it may be missing
};

// Each of `paths` is a profile folder, a profile.db, a record, or a folder of these; the list ends
// with NULL. Returns an array of struct input, or NULL if a path holds none. Either way, `warnings`
// (char *) gains a line for whatever was left out, such as a run that is still going on.
GArray *input_search(const char *const *paths, GPtrArray *warnings, GError **error);

#endif
