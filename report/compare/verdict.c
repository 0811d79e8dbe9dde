// Lists each cause of a failed gate, the caller that is to blame, and the offenders that follow.
#include "report/compare/verdict.h"

#include <inttypes.h>

#include "report/base/figures.h"
#include "report/compare/blame.h"
#include "report/compare/difference_report.h"
#include "report/formats/summary.h"

// Of causes, and again of offenders.
enum { MOST_NAMED = 20 };

struct group {
    struct cause cause;
    GPtrArray *followers;  // const struct change *: those among the largest offenders
    guint unnamed;         // the other followers
    bool origin_offends;
};

struct writer {
    const struct difference *difference;
    struct blame *blame;
    GPtrArray *lines;
};

G_GNUC_PRINTF(3, 4)
static void add_line(const struct writer *writer, int level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(writer->lines, g_strdup_printf("%*s%s", level * VERDICT_INDENT, "", text));
}

// `main (app.c:3)`
static char *name_caller(const struct writer *writer, const struct change *pair) {
    struct function caller = difference_caller(writer->difference, pair);
    g_autofree char *source = summary_source(&caller);
    const char *name = summary_label(&caller, true);
    return *source ? g_strdup_printf("%s (%s)", name, source) : g_strdup(name);
}

static void add_culprit(const struct writer *writer, struct cause cause) {
    enum measure metric = writer->difference->metric;
    enum measure measure = cause.calls ? MEASURE_NCALLS : metric;
    const struct change *pair = cause.calls;
    if (!pair && measures[metric].places & IN_CALLERS) {
        pair = blame_main_caller(writer->blame, cause.origin, metric);
    }
    if (!pair || pair->caller_group == NO_GROUP) return;
    g_autofree char *caller = name_caller(writer, pair);
    g_autofree char *amounts = change_describe_amounts(pair, measure);
    add_line(writer, 2, cause.calls ? "because %s calls it more: %s" : "most of all under %s: %s",
             caller, amounts);
}

static void add_follower(const struct writer *writer, const struct change *follower) {
    enum measure metric = writer->difference->metric;
    g_autofree char *text = change_describe(follower, metric);
    const struct change *pair =
        measures[metric].is_time ? NULL : blame_main_caller(writer->blame, follower, metric);
    if (pair && pair->caller_group != NO_GROUP) {
        struct function caller = difference_caller(writer->difference, pair);
        add_line(writer, 2, "so %s, through %s", text, summary_label(&caller, false));
    } else {
        add_line(writer, 2, "so %s", text);
    }
}

static void add_group(const struct writer *writer, const struct group *group) {
    g_autofree char *origin = change_describe(group->cause.origin, writer->difference->metric);
    add_line(writer, 1, "%s%s", origin, group->origin_offends ? "" : ", which itself passes");
    add_culprit(writer, group->cause);
    for (guint i = 0; i < group->followers->len; i++) {
        add_follower(writer, group->followers->pdata[i]);
    }
    if (group->unnamed > 0) {
        g_autofree char *others = figure_counted(group->unnamed, "other follows", "others follow");
        add_line(writer, 2, "%s from it", others);
    }
}

// NULL if the cause is new and there is no room for it.
static struct group *find_group(struct group *groups, guint *count, struct cause cause) {
    for (struct group *group = groups; group < groups + *count; group++) {
        if (group->cause.origin == cause.origin) return group;
    }
    if (*count == MOST_NAMED) return NULL;
    groups[*count] = (struct group){.cause = cause, .followers = g_ptr_array_new()};
    return &groups[(*count)++];
}

static bool share_culprit(struct cause one, struct cause other) {
    return one.calls && other.calls && one.calls->caller_group == other.calls->caller_group;
}

// One edit often adds several calls to a function, so those groups stand together.
static void add_groups(const struct writer *writer, struct group *groups, guint count) {
    for (guint first = 0; first < count; first++) {
        for (guint i = first; i < count; i++) {
            if (!groups[i].followers) continue;
            if (i > first && !share_culprit(groups[first].cause, groups[i].cause)) continue;
            add_group(writer, &groups[i]);
            g_clear_pointer(&groups[i].followers, g_ptr_array_unref);
        }
    }
}

static void add_offenders(const struct writer *writer, const GPtrArray *offenders) {
    const struct change *whole = &writer->difference->whole;
    bool whole_offends = offenders->pdata[offenders->len - 1] == whole;
    struct group groups[MOST_NAMED];
    guint count = 0, left_out = 0;
    for (guint i = 0; i < offenders->len - whole_offends; i++) {
        const struct change *offender = offenders->pdata[i];
        struct group *group = find_group(groups, &count, blame_find_cause(writer->blame, offender));
        if (!group) {
            left_out++;
        } else if (offender->group == group->cause.origin->group) {
            group->origin_offends = true;
        } else if (i < MOST_NAMED) {
            g_ptr_array_add(group->followers, (void *)offender);
        } else {
            group->unnamed++;
        }
    }
    add_groups(writer, groups, count);
    if (left_out > 0) add_line(writer, 1, "and %u more", left_out);
    if (!whole_offends) return;
    g_autofree char *sum = change_describe(whole, writer->difference->metric);
    add_line(writer, 1, "%s", sum);
}

static void add_exceptions(const struct writer *writer, const struct gate *gate) {
    if (gate->too_few_calls > 0) {
        g_autofree char *rises = figure_counted(gate->too_few_calls, "rise", "rises");
        add_line(writer, 0, "This passes over %s of fewer than %" PRIu64 " calls.", rises,
                 gate->rule.min_calls);
    }
    if (gate->within_error > 0) {
        g_autofree char *rises = figure_counted(gate->within_error, "rise", "rises");
        add_line(writer, 0, "This passes over %s %s.", rises,
                 measure_is_length(writer->difference->metric)
                     ? "that the width of a bucket could explain"
                     : "within the sampling error; longer runs narrow it");
    }
    if (gate->unjudged > 0) {
        g_autofree char *functions =
            figure_counted(gate->unjudged, "throttled function", "throttled functions");
        add_line(writer, 0,
                 "%s could not be judged; profile without --throttle for a complete gate.",
                 functions);
    }
}

GPtrArray *verdict_describe(const struct difference *difference, const struct gate *gate) {
    bool failed = gate->offenders->len > 0;
    g_autoptr(Blame) blame = failed ? blame_new(difference) : NULL;
    struct writer writer = {difference, blame, g_ptr_array_new_with_free_func(g_free)};
    const struct measure_facts *metric = &measures[difference->metric];
    add_line(&writer, 0,
             failed ? "Failed: %s rose by more than %.10g%% in:"
                    : "Passed: no rise in %s is above %.10g%%.",
             metric->name, (double)gate->rule.threshold / THRESHOLD_UNITS_PER_PERCENT);
    if (failed) add_offenders(&writer, gate->offenders);
    add_exceptions(&writer, gate);
    if (failed && metric->is_time) {
        add_line(&writer, 0, "Times vary from run to run; --metric ncalls does not.");
    }
    return writer.lines;
}
