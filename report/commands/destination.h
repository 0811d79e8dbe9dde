// Opens the place that a report goes to.
#ifndef CALLPROF_DESTINATION_H
#define CALLPROF_DESTINATION_H

#include <stdint.h>

#include "report/base/output_file.h"

// As output_file_open, but it refuses to replace a stored profile.
struct output_file *destination_open(const char *path, GError **error);

// How many rows a text table has without --top; 0 for all.
uint32_t destination_usual_rows(const struct output_file *file);

#endif
