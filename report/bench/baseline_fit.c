// Compares a baseline's machine, rows and columns with those of a plan.
#include "report/bench/baseline_fit.h"

#include "report/base/error.h"

enum { MOST_LISTED = 5 };

static bool holds_all(GStrv list, GStrv wanted) {
    for (; *wanted; wanted++) {
        if (!g_strv_contains((const char *const *)list, *wanted)) return false;
    }
    return true;
}

static char *describe_within(GStrv funcs) {
    if (!*funcs) return g_strdup("no --within");
    g_autofree char *list = g_strjoinv(" --within ", funcs);
    return g_strconcat("--within ", list, NULL);
}

static char *list_names(const GPtrArray *names) {
    GString *list = g_string_new(names->len ? NULL : "none");
    for (guint i = 0; i < MIN(names->len, MOST_LISTED); i++) {
        g_string_append_printf(list, "%s'%s'", i ? ", " : "", (const char *)names->pdata[i]);
    }
    if (names->len > MOST_LISTED) {
        g_string_append_printf(list, " and %u more", names->len - MOST_LISTED);
    }
    return g_string_free(list, FALSE);
}

// `unmatched` are those of the baseline's `count` rows or columns that the plan lacks.
static bool check_unmatched(const char *name, const char *kind, const GPtrArray *unmatched,
                            guint count, GPtrArray *warnings, GError **error) {
    g_autofree char *list = list_names(unmatched);
    if (unmatched->len == count) {
        return fail(error, "%s has none of these %s, which are matched by name; it has %s", name,
                    kind, list);
    }
    if (unmatched->len > 0) {
        g_ptr_array_add(
            warnings,
            g_strdup_printf("The baseline has %s that are not measured now: %s.", kind, list));
    }
    return true;
}

bool baseline_check_fit(const struct results *baseline, const char *name,
                        const struct results *planned, GPtrArray *warnings, GError **error) {
    if (!holds_all(baseline->within, planned->within) ||
        !holds_all(planned->within, baseline->within)) {
        g_autofree char *then = describe_within(baseline->within);
        g_autofree char *now = describe_within(planned->within);
        return fail(error,
                    "%s was measured with %s, and cannot be compared with times taken with %s",
                    name, then, now);
    }
    g_autofree char *differences = machine_differences(&baseline->machine, &planned->machine);
    if (differences) {
        g_ptr_array_add(
            warnings, g_strdup_printf("The baseline is from another machine (%s), so a difference "
                                      "may not be the program's. --against times both builds here.",
                                      differences));
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < baseline->rows->len; i++) {
        const struct result_row *row = results_row(baseline, i);
        if (!results_counterpart(planned, row)) g_ptr_array_add(rows, row->name);
    }
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    for (guint i = 0; i < baseline->labels->len; i++) {
        char *label = baseline->labels->pdata[i];
        if (!results_have_label(planned, label)) g_ptr_array_add(columns, label);
    }
    return check_unmatched(name, "workloads", rows, baseline->rows->len, warnings, error) &&
           check_unmatched(name, "columns", columns, baseline->labels->len, warnings, error);
}
