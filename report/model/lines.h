// Self time by source line, which only the kernel's samples can give. It is kept for the profile as
// a whole, not for each thread or section.
#ifndef CALLPROF_LINES_H
#define CALLPROF_LINES_H

#include "report/model/profile.h"

// Sums the lines that have the same function, file and line, drops those without time, and orders
// the rest by function, file and line. Call it after adding lines.
void profile_combine_lines(struct profile *profile);

// Copies the text. A function's lines add up to at most its self time.
void profile_add_line(struct profile *profile, const struct source_line *line);

static inline const struct source_line *profile_line(const struct profile *profile, guint index) {
    return &g_array_index(profile->lines, struct source_line, index);
}

struct line_range {
    const struct source_line *lines;
    guint count;
};

// Valid until lines are added or combined.
struct line_range profile_lines_of(const struct profile *profile, uint32_t function);

#endif
