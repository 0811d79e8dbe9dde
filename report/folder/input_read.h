// Reads a stored profile, or records, into the model. It changes no file.
#ifndef CALLPROF_INPUT_READ_H
#define CALLPROF_INPUT_READ_H

#include "report/folder/input_search.h"
#include "report/model/profile.h"
#include "symbolizer/symbolizer.h"

struct input_options {
    bool with_paths;   // load call paths; of many profiles, the heaviest of each
    bool one_section;  // only the calls of `section` are needed, or of none if that is NULL
    const char *section;
};

// Reads one of `input_count` inputs that are to be merged. NULL on failure. Records that
// cannot be read give a warning, unless no other can, and are taken out of the input.
struct profile *input_read(const struct input *input, struct input_options options,
                           guint input_count, struct symbolizer *symbolizer, GError **error);

#endif
