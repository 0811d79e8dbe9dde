// The slowest calls: slowest.csv, `report --slowest FUNC`, and the note that names a stall.
#ifndef CALLPROF_SLOWEST_H
#define CALLPROF_SLOWEST_H

#include "report/formats/format.h"
#include "report/model/slow_calls.h"

// The slowest calls of the view's `slowest_of`, or of all functions if it has none; longest first.
report_writer slowest_write_csv;

// The same calls of each function, with where their time went.
report_writer slowest_write_text;

// Adds to an array of struct note, if there is a stall. The arguments are those of notes_new.
void stall_note_add(GArray *notes, const struct table *whole, const char *folder_word);

// `main > serve > handle`: the callers, and then the call's own function. The caller frees it.
char *slow_call_stack(const struct profile *profile, const struct slow_call *slow);

#endif
