// Takes a profile through storing, the formats, merging and diff.
#include "tests/fuzz/exercise.h"

#include "report/compare/caller_changes.h"
#include "report/compare/difference_report.h"
#include "report/compare/verdict.h"
#include "report/model/limits.h"
#include "report/model/merge.h"
#include "report/store/store.h"
#include "tests/fuzz/harness.h"
#include "tests/support/every_format.h"

static bool have_equal_totals(const struct profile *one, const struct profile *other) {
    g_autoptr(Table) first = table_new(one, (struct scope){.kind = SCOPE_ALL});
    g_autoptr(Table) second = table_new(other, (struct scope){.kind = SCOPE_ALL});
    return first->ncalls == second->ncalls && first->tottime_ns == second->tottime_ns &&
           first->rows->len == second->rows->len;
}

static void store_and_load(const struct profile *profile, GRand *choices) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_build_filename(harness_folder(), "again.db", NULL);
    FILE *out = fopen(path, "we");
    REQUIRE(out && store_write(out, profile, NULL, &error) && fclose(out) == 0, error);
    uint32_t path_limit = g_rand_boolean(choices) ? ALL_PATHS : below(choices, 10);
    g_autoptr(Profile) loaded = store_read(path, path_limit, &error);
    REQUIRE(loaded && have_equal_totals(profile, loaded), error);
}

static const char *some_func(const struct profile *profile, GRand *choices) {
    return profile_function(profile, below(choices, profile->functions->len))->func;
}

// `funcs` holds one FUNC and a NULL.
static struct view choose_view(const struct profile *profile, const char *const *funcs,
                               GRand *choices) {
    enum {
        BY_THREAD,
        BY_PROCESS,
        BY_RANK,
        SECTION,
        EDGES,
        LINES,
        SLOWEST,
        MATCH,
        TOP,
        SORT,
        KINDS
    };
    switch (below(choices, KINDS + KINDS / 2)) {
    case BY_THREAD:
        return (struct view){.scope.kind = SCOPE_THREAD, .each = true};
    case BY_PROCESS:
        return (struct view){.scope.kind = SCOPE_PROCESS, .each = true};
    case BY_RANK:
        return (struct view){.by_rank = true, .sort = below(choices, SORT_MODULE + 1)};
    case SECTION:
        if (profile->sections->len == 0) return (struct view){0};
        return (struct view){.scope = {SCOPE_SECTION, below(choices, profile->sections->len)}};
    case EDGES:
        return (struct view){.callers_of = funcs, .callees_of = funcs};
    case LINES:
        return (struct view){.lines_of = funcs, .top = below(choices, 3)};
    case SLOWEST:
        return (struct view){.slowest_of = funcs, .top = below(choices, 3)};
    case MATCH:
        return (struct view){.match = funcs[0]};
    case TOP:
        return (struct view){.top = 1 + below(choices, 4)};
    case SORT:
        return (struct view){.sort = below(choices, SORT_MODULE + 1)};
    default:
        return (struct view){0};
    }
}

void exercise_formats(const struct profile *profile, GRand *choices) {
    store_and_load(profile, choices);
    const char *const funcs[] = {some_func(profile, choices), NULL};
    struct view view = choose_view(profile, funcs, choices);
    g_autoptr(GError) error = NULL;
    REQUIRE(every_format_write(profile, view, harness_folder(), &error), error);
}

static void compare(const struct profile *old, const struct profile *new, GRand *choices) {
    enum measure metric = below(choices, ROW_MEASURES);
    const char *match = below(choices, 4) ? NULL : some_func(new, choices);
    g_autoptr(Difference) difference = difference_new(old, new, metric, match);
    g_autoptr(Gate) gate =
        gate_judge(difference, (struct gate_rule){.threshold = THRESHOLD_UNITS_PER_PERCENT}, NULL);
    g_autoptr(GPtrArray) verdict = gate ? verdict_describe(difference, gate) : NULL;
    g_autoptr(GArray) by_caller =
        g_rand_boolean(choices) ? caller_changes_new(difference, true) : NULL;
    struct difference_report report = {.difference = difference,
                                       .names = {"old", "new"},
                                       .by_caller = by_caller,
                                       .verdict = verdict};
    difference_write_text(harness_sink(), &report);
    difference_write_markdown(harness_sink(), &report);
    difference_write_csv(harness_sink(), &report);
}

void exercise_pair(const struct profile *one, const struct profile *other, GRand *choices) {
    bool in_order = g_rand_boolean(choices);
    compare(in_order ? one : other, in_order ? other : one, choices);
    g_autoptr(Profile) sum = profile_new();
    profile_merge(sum, one);
    profile_merge(sum, other);
    if (limits_check_totals(sum, 0, NULL)) exercise_formats(sum, choices);
}
