// Reads the records that profiled processes leave into the profile model.
#ifndef CALLPROF_READER_H
#define CALLPROF_READER_H

#include "report/model/profile.h"
#include "report/record/capture.h"
#include "symbolizer/symbolizer.h"

// Adds the record's process, with its threads, sections and timers, to `profile`. The process may
// still be running; its open calls count up to now. The first record also gives the run its facts.
bool record_read(const char *path, struct symbolizer *symbolizer, struct profile *profile,
                 GError **error);

// The same for what has been captured of a record.
bool record_add(const struct capture *capture, struct symbolizer *symbolizer,
                struct profile *profile, GError **error);

#endif
