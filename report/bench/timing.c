// Adds up a profile's edges into the time of a group of functions, with nothing counted twice.
#include "report/bench/timing.h"

#include <math.h>
#include <string.h>

#include "report/model/match.h"

// What is known of one function, while a group is timed over one table of edges.
struct member {
    bool in_group;
    double cumtime_ns;
    double inside;  // the share of its time that lies inside a call of the group
};

// A section that counts, and the share of it that no earlier one covers.
struct span {
    const struct section *section;
    double weight;
};

static const struct edge *edge_at(const GArray *edges, guint index) {
    return &g_array_index(edges, struct edge, index);
}

// Indexed by function id.
static struct member *group_new(const struct profile *profile, char *const *funcs) {
    struct member *members = g_new0(struct member, profile->functions->len);
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        const struct function *function = profile_function(profile, id);
        for (char *const *func = funcs; *func; func++) {
            members[id].in_group |= func_matches(*func, function->func, function->signature);
        }
    }
    return members;
}

// Each pass carries the shares one call further down. They are exact unless a function is called
// both inside and outside the group, whose callees are then shared out in proportion.
static void spread_shares(struct member *members, guint count, const GArray *edges) {
    g_autofree double *inside_ns = g_new(double, count);
    bool changed = true;
    for (guint pass = 0; changed && pass < count; pass++) {
        memset(inside_ns, 0, count * sizeof *inside_ns);
        for (guint i = 0; i < edges->len; i++) {
            const struct edge *edge = edge_at(edges, i);
            inside_ns[edge->callee] += (double)edge->primitive_ns * members[edge->caller].inside;
        }
        changed = false;
        for (guint id = 0; id < count; id++) {
            if (members[id].in_group || inside_ns[id] == 0) continue;
            double inside = inside_ns[id] / members[id].cumtime_ns;
            changed |= inside != members[id].inside;
            members[id].inside = inside;
        }
    }
}

static struct timing time_group(struct member *members, guint count, const GArray *edges) {
    for (guint id = 0; id < count; id++) {
        members[id] = (struct member){members[id].in_group, 0, members[id].in_group};
    }
    for (guint i = 0; i < edges->len; i++) {
        members[edge_at(edges, i)->callee].cumtime_ns += (double)edge_at(edges, i)->primitive_ns;
    }
    spread_shares(members, count, edges);

    struct timing timing = {0};
    double longest_ns = 0;
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = edge_at(edges, i);
        const struct member *callee = &members[edge->callee];
        timing.overhead_ns += (double)edge->overhead_ns * callee->inside;
        if (!callee->in_group) continue;
        timing.ran = true;
        timing.time_ns += (double)edge->primitive_ns * (1 - members[edge->caller].inside);
        longest_ns = fmax(longest_ns, callee->cumtime_ns);
    }
    // Each function's own cumtime is exact, so this makes a group of one exact as well.
    timing.time_ns = fmax(timing.time_ns, longest_ns);
    return timing;
}

// The program may begin sections of its own. A function's are named `FUNC`, `FUNC-2`, ...
static bool is_section_of(const struct section *section, char *const *funcs) {
    for (; *funcs; funcs++) {
        if (!g_str_has_prefix(section->name, *funcs)) continue;
        const char *rest = section->name + strlen(*funcs);
        if (!*rest || (*rest == '-' && !rest[1 + strspn(rest + 1, G_CSET_DIGITS)])) return true;
    }
    return false;
}

// A process's sections stand together, in order of beginning.
static GArray *spans_of(const struct profile *profile, char *const *within) {
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
    uint32_t process = 0;
    uint64_t covered_to_ns = 0;
    for (guint i = 0; i < profile->sections->len; i++) {
        const struct section *section = profile_section(profile, i);
        if (!is_section_of(section, within)) continue;
        if (section->process != process) covered_to_ns = 0;
        process = section->process;
        uint64_t from_ns = MAX(section->start_ns, covered_to_ns);
        uint64_t end_ns = section->start_ns + section->wall_ns;
        if (end_ns <= from_ns) continue;
        struct span span = {section, (double)(end_ns - from_ns) / (double)section->wall_ns};
        g_array_append_val(spans, span);
        covered_to_ns = end_ns;
    }
    return spans;
}

static void timing_add(struct timing *sum, struct timing part, double weight) {
    sum->ran |= part.ran;
    sum->time_ns += part.time_ns * weight;
    sum->overhead_ns += part.overhead_ns * weight;
}

struct timing timing_of_func(const struct profile *profile, const char *func, char *const *within) {
    g_autofree struct member *members = group_new(profile, (char *[]){(char *)func, NULL});
    guint count = profile->functions->len;
    struct timing sum = {0};
    for (guint i = 0; !*within && i < profile->threads->len; i++) {
        timing_add(&sum, time_group(members, count, profile_thread(profile, i)->edges), 1);
    }
    g_autoptr(GArray) spans = spans_of(profile, within);
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = &g_array_index(spans, struct span, i);
        timing_add(&sum, time_group(members, count, span->section->edges), span->weight);
    }
    return sum;
}

static double overhead_of(const GArray *edges) {
    double overhead_ns = 0;
    for (guint i = 0; i < edges->len; i++) overhead_ns += (double)edge_at(edges, i)->overhead_ns;
    return overhead_ns;
}

static struct timing time_sections(const struct profile *profile, char *const *within) {
    g_autofree struct member *members = group_new(profile, within);
    g_autoptr(GArray) spans = spans_of(profile, within);
    struct timing sum = {0};
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = &g_array_index(spans, struct span, i);
        struct timing part = time_group(members, profile->functions->len, span->section->edges);
        // The function's time leaves out the section's own cost, but is summed over threads.
        part.time_ns = fmin(part.time_ns, (double)span->section->wall_ns);
        part.overhead_ns = overhead_of(span->section->edges);
        timing_add(&sum, part, span->weight);
    }
    return sum;
}

struct timing timing_of_total(const struct profile *profile, uint64_t command_ns,
                              char *const *within) {
    struct timing total = {.ran = true, .time_ns = (double)command_ns};
    if (*within) {
        total = time_sections(profile, within);
    } else {
        // Whether threads paid for their hooks side by side is not known, so this may be too much.
        for (guint i = 0; i < profile->threads->len; i++) {
            total.overhead_ns += overhead_of(profile_thread(profile, i)->edges);
        }
    }
    total.overhead_ns = fmin(total.overhead_ns, total.time_ns);
    return total;
}
