// The notes on what profiling cost, and the one step that helps.
#ifndef CALLPROF_OVERHEAD_NOTES_H
#define CALLPROF_OVERHEAD_NOTES_H

#include "report/model/table.h"

// Adds to an array of struct note. The other arguments are those of notes_new.
void overhead_notes_add(GArray *notes, const struct table *whole, const char *folder_word);

#endif
