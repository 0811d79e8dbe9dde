// Names the metrics, and measures a function's change in one.
#include "report/compare/change.h"

#include "report/base/error.h"
#include "report/base/figures.h"

bool metric_parse(const char *name, enum measure *metric, GError **error) {
    enum sort_column column = SORT_FUNC;
    if (sort_column_parse(name, &column, NULL) && sort_column_is_measure(column)) {
        *metric = (enum measure)column;
        if (measures[*metric].places & IN_DIFF) return true;
    }
    struct measure_list list = measures_in(IN_DIFF, MEASURES_ALL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < list.count; i++)
        g_ptr_array_add(names, (char *)measures[list.at[i]].name);
    g_autofree char *choices = figure_choices(names);
    return fail(error, "--metric needs %s, not '%s'", choices, name);
}

char *metrics_describe(enum measure usual) {
    g_autofree char *first = g_strconcat(measures[usual].name, " (default)", NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, first);
    for (enum measure each = 0; each < ROW_MEASURES; each++) {
        if (each != usual && measures[each].places & IN_DIFF) {
            g_ptr_array_add(names, (char *)measures[each].name);
        }
    }
    return figure_choices(names);
}

uint64_t change_size(const struct change *change, enum measure metric) {
    uint64_t old = change->sides[OLD].of[metric], new = change->sides[NEW].of[metric];
    if (!is_measured(old) || !is_measured(new)) return NOT_MEASURED;
    return MAX(old, new) - MIN(old, new);
}

static int compare_sizes(const void *left, const void *right, void *metric) {
    return amounts_compare(change_size(right, *(enum measure *)metric),
                           change_size(left, *(enum measure *)metric));
}

void changes_sort(GArray *changes, enum measure metric) {
    g_array_sort_with_data(changes, compare_sizes, &metric);
}

bool change_is_uncounted(const struct change *change) {
    for (enum side side = OLD; side < SIDES; side++) {
        const struct amounts *amounts = &change->sides[side];
        if (amounts->functions > 0 && is_measured(amounts->of[MEASURE_NCALLS])) return false;
    }
    return true;
}

const char *change_status(const struct change *change) {
    if (change->sides[OLD].functions == 0) return "new";
    return change->sides[NEW].functions == 0 ? "vanished" : "";
}
