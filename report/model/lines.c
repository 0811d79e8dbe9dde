// Keeps a profile's source lines summed and in order.
#include "report/model/lines.h"

#include <string.h>

void profile_add_line(struct profile *profile, const struct source_line *line) {
    struct source_line copy = *line;
    copy.file = profile_text(profile, line->file);
    g_array_append_val(profile->lines, copy);
}

static int compare_places(const void *left, const void *right) {
    const struct source_line *one = left, *other = right;
    if (one->function != other->function) return COMPARE(one->function, other->function);
    return one->file == other->file ? COMPARE(one->line, other->line)
                                    : strcmp(one->file, other->file);
}

void profile_combine_lines(struct profile *profile) {
    g_array_sort(profile->lines, compare_places);
    struct source_line *all = (struct source_line *)profile->lines->data;
    guint kept = 0;
    for (guint i = 0; i < profile->lines->len; i++) {
        if (kept > 0 && compare_places(&all[kept - 1], &all[i]) == 0) {
            struct source_line *sum = &all[kept - 1];
            sum->tottime_ns = amount_add(sum->tottime_ns, all[i].tottime_ns);
            // The code is the same, so the later file is a copy, or was built from the same text.
            sum->built_ns = MAX(sum->built_ns, all[i].built_ns);
        } else if (all[i].tottime_ns > 0) {
            all[kept++] = all[i];
        }
    }
    g_array_set_size(profile->lines, kept);
}

// The index of the first line of this function or of a later one.
static guint first_line_from(const struct profile *profile, uint64_t function) {
    guint low = 0, high = profile->lines->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (profile_line(profile, middle)->function < function) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

struct line_range profile_lines_of(const struct profile *profile, uint32_t function) {
    guint first = first_line_from(profile, function);
    guint count = first_line_from(profile, (uint64_t)function + 1) - first;
    return (struct line_range){count > 0 ? profile_line(profile, first) : NULL, count};
}
