// Names the metrics, and measures a function's change in one.
#include "report/compare/change.h"

#include "report/base/error.h"

static const struct {
    const char *name;
    enum sort_column column;
} metrics[METRICS] = {
    [METRIC_NCALLS] = {"ncalls", SORT_NCALLS},
    [METRIC_CCALLS] = {"ccalls", SORT_CCALLS},
    [METRIC_TOTTIME] = {"tottime", SORT_TOTTIME},
    [METRIC_CUMTIME] = {"cumtime", SORT_CUMTIME},
};

bool metric_parse(const char *name, enum metric *metric, GError **error) {
    enum sort_column column = SORT_FUNC;
    bool is_column = sort_column_parse(name, &column, NULL);
    for (*metric = 0; is_column && *metric < METRICS; ++*metric) {
        if (metrics[*metric].column == column) return true;
    }
    return fail(error, "--metric needs ncalls, ccalls, tottime or cumtime, not '%s'", name);
}

const char *metric_name(enum metric metric) {
    return metrics[metric].name;
}

uint64_t change_size(const struct change *change, enum metric metric) {
    uint64_t old = change->sides[OLD].of[metric], new = change->sides[NEW].of[metric];
    return MAX(old, new) - MIN(old, new);
}

const char *change_status(const struct change *change) {
    if (change->sides[OLD].functions == 0) return "new";
    return change->sides[NEW].functions == 0 ? "vanished" : "";
}
