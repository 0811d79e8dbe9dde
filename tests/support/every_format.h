// Writes a profile in each format of the format table, for tests and fuzzers. It needs no Check.
#ifndef CALLPROF_TESTS_EVERY_FORMAT_H
#define CALLPROF_TESTS_EVERY_FORMAT_H

#include "report/commands/format_table.h"

// Makes `folder`/NAME for each format that takes the view's options, as `callprof report` would.
// A format is also left out if the profile has nothing for it, such as `timers` without phases.
bool every_format_write(const struct profile *profile, struct view view, const char *folder,
                        GError **error);

#endif
