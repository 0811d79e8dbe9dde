// The rows of profile.db that hold a list. A row for each element would take several times the
// room, so a list is one text of numbers between commas.
#ifndef CALLPROF_STORED_CALLS_H
#define CALLPROF_STORED_CALLS_H

#include "report/model/lengths.h"
#include "report/model/slow_calls.h"

struct stored_lengths {
    uint32_t owner;  // a process or a section
    struct lengths lengths;
    uint32_t first_bucket;
    const char *counts;  // of each bucket from the first on; 0 is written as nothing
};

struct stored_slow_call {
    struct slow_call slow;
    const char *callers;
};

// These two make a row whose list is in `text`.
struct stored_lengths stored_lengths_from(uint32_t owner, const struct lengths *lengths,
                                          GString *text);
struct stored_slow_call stored_slow_call_from(const struct slow_call *slow, GString *text);

// These three add a row to the model. They return NULL, or the name of a column whose value cannot
// be right.
const char *stored_lengths_add(GArray *array, const struct stored_lengths *row);
const char *stored_slow_call_add(struct profile *profile, const struct stored_slow_call *row);
const char *stored_timeline_add(struct profile *profile, const struct call *call);

#endif
