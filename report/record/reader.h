// Reads the records that profiled processes leave into the profile model.
#ifndef CALLPROF_READER_H
#define CALLPROF_READER_H

#include "report/model/profile.h"
#include "symbolizer/symbolizer.h"

// Every record's file name ends in this.
#define RECORD_SUFFIX ".record"

// Adds the record's process, with its threads, sections and timers, to `profile`. The process may
// still be running; its open calls count up to now. The first record also gives the run its facts.
bool record_read(const char *path, struct symbolizer *symbolizer, struct profile *profile,
                 GError **error);

// Whether the record's process is still running.
bool record_is_live(const char *path);

// Deletes a record, and the file that it links to if it is kept elsewhere.
void record_remove(const char *path);

#endif
