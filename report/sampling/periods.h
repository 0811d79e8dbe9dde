// When a process's sections were open, and when it had recording switched off. They are read from
// its record as that grows, and forgotten once no stretch can reach back to them.
#ifndef CALLPROF_PERIODS_H
#define CALLPROF_PERIODS_H

#include "report/sampling/list_reader.h"

// On this process's CLOCK_MONOTONIC. `to_ns` is not part of it, and is UINT64_MAX until it ends.
struct period {
    uint64_t from_ns, to_ns;
};

struct section_period {
    struct period period;
    uint64_t start_ns;                   // as struct section has it
    const struct record_section *entry;  // private
};

struct periods *periods_new(void);
void periods_free(struct periods *periods);

// Takes in what is new in `file`, which is the same each time, and forgets what ended before
// `forget_ns`.
void periods_read(struct periods *periods, struct record_file *file, uint64_t forget_ns);

// Whether the process switched recording off and on so often that some switches were missed.
bool periods_missed_switches(const struct periods *periods);

// These two accept NULL, for a process that has no record.

uint64_t periods_disabled_ns(const struct periods *periods, struct period within);

typedef void section_visitor(const struct section_period *section, void *context);
void periods_each_section(const struct periods *periods, struct period overlapping,
                          section_visitor *visit, void *context);

#endif
