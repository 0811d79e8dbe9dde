// Orders sections by time, and looks calls up among them.
#include "report/model/call_sections.h"

static int compare_sections(const void *left, const void *right) {
    const struct section *one = *(const struct section *const *)left;
    const struct section *other = *(const struct section *const *)right;
    if (one->process != other->process) return COMPARE(one->process, other->process);
    if (one->start_ns != other->start_ns) return COMPARE(one->start_ns, other->start_ns);
    return COMPARE(other->wall_ns, one->wall_ns);
}

GPtrArray *sections_in_time_order(const struct profile *profile) {
    GPtrArray *ordered = g_ptr_array_sized_new(profile->sections->len);
    for (guint i = 0; i < profile->sections->len; i++) {
        g_ptr_array_add(ordered, profile_section(profile, i));
    }
    g_ptr_array_sort(ordered, compare_sections);
    return ordered;
}

static guint count_begun_by(const GPtrArray *ordered, uint32_t process, uint64_t time_ns) {
    guint low = 0, high = ordered->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const struct section *section = ordered->pdata[middle];
        if (section->process < process ||
            (section->process == process && section->start_ns <= time_ns)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const struct section *call_section(const GPtrArray *ordered, const struct call *call) {
    uint64_t middle_ns = call->start_ns + call->duration_ns / 2;
    for (guint i = count_begun_by(ordered, call->process, middle_ns); i-- > 0;) {
        const struct section *section = ordered->pdata[i];
        if (section->process != call->process) break;
        uint64_t from_ns = MAX(section->start_ns, call->start_ns);
        uint64_t to_ns = MIN(section->start_ns + section->wall_ns, call_end_ns(call));
        if (to_ns > from_ns && to_ns - from_ns > call->duration_ns / 2) return section;
    }
    return NULL;
}
