// The notes that say where the time of throttled functions went.
#ifndef CALLPROF_THROTTLING_NOTES_H
#define CALLPROF_THROTTLING_NOTES_H

#include "report/model/table.h"

// Adds to an array of struct note, if any function was throttled.
void throttling_notes_add(GArray *notes, const struct table *whole);

#endif
