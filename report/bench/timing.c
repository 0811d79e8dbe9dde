// Adds up a profile's edges into the time of a group of functions, with nothing counted twice.
//
// Say the group is {parse, lex}, and the calls are main > parse > helper > lex and main > lex. The
// two cumtimes overlap: lex's time under helper is already in parse's. So each function gets an
// "inside share", the part of its time that lies within a call of the group: 0 for main, and 1 for
// parse, helper and lex. A call into the group counts only as far as its caller is outside.
#include "report/bench/timing.h"

#include <math.h>

#include "report/model/match.h"
#include "report/model/section_groups.h"
#include "report/model/work.h"

// A section that counts, and the share of it that no earlier one covers.
struct span {
    const struct section *section;
    double weight;
};

static const struct edge *edge_at(const GArray *edges, guint index) {
    return &g_array_index(edges, struct edge, index);
}

// The estimate is of work. On a busy machine the hooks also get their share of the waits for a
// processor, without which they would seem too small a part of the time to matter.
static double elapsed_overhead_ns(const struct edge *edge) {
    double overhead_ns = (double)edge->overhead_ns;
    if (!is_measured(edge->preempted_ns) || !is_measured(edge->worktime_ns)) return overhead_ns;
    double share = overhead_ns / fmax((double)edge->worktime_ns, fmax(overhead_ns, 1));
    return overhead_ns + share * (double)edge->preempted_ns;
}

// The functions that some FUNCs match.
struct group {
    guint function_count;  // of the profile
    bool holds[];          // indexed by function id
};

static struct group *group_new(const struct profile *profile, char *const *funcs) {
    struct group *group = g_malloc0(sizeof *group + profile->functions->len * sizeof(bool));
    group->function_count = profile->functions->len;
    for (uint32_t id = 1; id < group->function_count; id++) {
        const struct function *function = profile_function(profile, id);
        for (char *const *func = funcs; *func; func++) {
            group->holds[id] |= func_matches(*func, function->func, function->signature);
        }
    }
    return group;
}

// Indexed by function id, as are the shares below.
static double *sum_cumtimes(const struct group *group, const GArray *edges) {
    double *cumtime_ns = g_new0(double, group->function_count);
    for (guint i = 0; i < edges->len; i++) {
        cumtime_ns[edge_at(edges, i)->callee] += (double)edge_at(edges, i)->primitive_ns;
    }
    return cumtime_ns;
}

// Sets the share of each function outside the group to the mean of its callers' shares, weighted
// by its time under each. Returns whether any share changed.
static bool inherit_shares(double *shares, const struct group *group, const GArray *edges,
                           const double *cumtime_ns) {
    g_autofree double *inside_ns = g_new0(double, group->function_count);
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = edge_at(edges, i);
        inside_ns[edge->callee] += (double)edge->primitive_ns * shares[edge->caller];
    }
    bool changed = false;
    for (guint id = 0; id < group->function_count; id++) {
        if (group->holds[id] || inside_ns[id] == 0) continue;
        double share = inside_ns[id] / cumtime_ns[id];
        changed |= share != shares[id];
        shares[id] = share;
    }
    return changed;
}

// Shares start at 1 in the group and 0 elsewhere, and each pass carries them one call further
// down. No chain of distinct functions is longer than there are functions, which bounds the passes;
// only a cycle of calls could go on refining its shares after that.
//
// The shares are exact unless a function is called both inside and outside the group. Edges do not
// tell which of those calls led to its callees, whose time is then split in proportion.
static double *find_inside_shares(const struct group *group, const GArray *edges,
                                  const double *cumtime_ns) {
    double *shares = g_new0(double, group->function_count);
    for (guint id = 0; id < group->function_count; id++) shares[id] = group->holds[id] ? 1 : 0;
    for (guint pass = 0; pass < group->function_count; pass++) {
        if (!inherit_shares(shares, group, edges, cumtime_ns)) break;
    }
    return shares;
}

static struct timing time_group(const struct group *group, const GArray *edges) {
    g_autofree double *cumtime_ns = sum_cumtimes(group, edges);
    g_autofree double *inside_shares = find_inside_shares(group, edges, cumtime_ns);
    struct timing timing = {0};
    double longest_ns = 0;
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = edge_at(edges, i);
        timing.overhead_ns += elapsed_overhead_ns(edge) * inside_shares[edge->callee];
        if (!group->holds[edge->callee]) continue;
        timing.ran = true;
        timing.time_ns += (double)edge->primitive_ns * (1 - inside_shares[edge->caller]);
        longest_ns = fmax(longest_ns, cumtime_ns[edge->callee]);
    }
    // Each function's own cumtime is exact, so this makes a group of one exact as well.
    timing.time_ns = fmax(timing.time_ns, longest_ns);
    return timing;
}

static bool is_section_of(const struct section *section, char *const *funcs) {
    for (; *funcs; funcs++) {
        if (section_is_of_func(section, *funcs)) return true;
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

// An idle thread waits for as long as the others take, so their overhead is in its time too.
static struct timing time_threads(const struct profile *profile, const struct group *group) {
    g_autoptr(Waits) waits = waits_new(profile);
    double busy_share = elapsed_overhead_ns(&waits->sum) / fmax((double)waits->sum.tottime_ns, 1);
    struct timing sum = {0};
    for (guint i = 0; i < profile->threads->len; i++) {
        struct timing part = time_group(group, profile_thread(profile, i)->edges);
        if (waits->is_idle[i]) part.overhead_ns = fmax(part.overhead_ns, part.time_ns * busy_share);
        timing_add(&sum, part, 1);
    }
    return sum;
}

struct timing timing_of_func(const struct profile *profile, const char *func, char *const *within) {
    g_autofree struct group *group = group_new(profile, (char *[]){(char *)func, NULL});
    if (!*within) return time_threads(profile, group);
    struct timing sum = {0};
    g_autoptr(GArray) spans = spans_of(profile, within);
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = &g_array_index(spans, struct span, i);
        timing_add(&sum, time_group(group, span->section->edges), span->weight);
    }
    return sum;
}

static double overhead_of(const GArray *edges) {
    double overhead_ns = 0;
    for (guint i = 0; i < edges->len; i++) overhead_ns += elapsed_overhead_ns(edge_at(edges, i));
    return overhead_ns;
}

static struct timing time_sections(const struct profile *profile, char *const *within) {
    g_autofree struct group *group = group_new(profile, within);
    g_autoptr(GArray) spans = spans_of(profile, within);
    struct timing sum = {0};
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = &g_array_index(spans, struct span, i);
        struct timing part = time_group(group, span->section->edges);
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
