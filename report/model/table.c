// Derives function rows from edges, and sorts both.
#include "report/model/table.h"

#include <string.h>

#include "report/base/error.h"

uint32_t scope_count(const struct profile *profile, enum scope_kind kind) {
    switch (kind) {
    case SCOPE_PROCESS:
        return profile->processes->len;
    case SCOPE_THREAD:
        return profile->threads->len;
    case SCOPE_SECTION:
        return profile->sections->len;
    default:
        return 1;
    }
}

static GArray *sum_threads(const struct profile *profile, struct scope scope) {
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    // Combining on the way keeps the array near its final size, however many threads there are.
    guint combine_at = 16384;
    const GArray *chosen =
        scope.kind == SCOPE_PROCESS ? profile_threads_of(profile, scope.index) : NULL;
    for (guint i = 0; i < (chosen ? chosen : profile->threads)->len; i++) {
        const struct thread *thread =
            profile_thread(profile, chosen ? g_array_index(chosen, uint32_t, i) : i);
        if (edges->len >= combine_at) {
            edges_combine(edges);
            combine_at = MAX(combine_at, 2 * edges->len);
        }
        g_array_append_vals(edges, thread->edges->data, thread->edges->len);
    }
    return edges;
}

static GArray *edges_in(const struct profile *profile, struct scope scope) {
    switch (scope.kind) {
    case SCOPE_THREAD:
        return g_array_copy(profile_thread(profile, scope.index)->edges);
    case SCOPE_SECTION:
        return g_array_copy(profile_section(profile, scope.index)->edges);
    default:
        return sum_threads(profile, scope);
    }
}

static int compare_callers(const void *left, const void *right) {
    const struct edge *one = left, *other = right;
    return one->ncalls != other->ncalls ? COMPARE(other->ncalls, one->ncalls)
                                        : COMPARE(one->caller, other->caller);
}

// `callers` are all the edges that lead to one function.
static void add_row(struct table *table, struct edge *callers, uint32_t count) {
    if (count > 1) qsort(callers, count, sizeof *callers, compare_callers);
    struct edge sum = {0};
    for (uint32_t i = 0; i < count; i++) edge_add(&sum, &callers[i]);
    struct row row = {
        .function = callers->callee,
        .ncalls = sum.ncalls,
        .ccalls = sum.primitive_calls,
        .tottime_ns = sum.tottime_ns,
        .cumtime_ns = sum.primitive_ns,
        .overhead_ns = sum.overhead_ns,
        .callers = callers,
        .caller_count = count,
    };
    g_array_append_val(table->rows, row);
    table->ncalls += row.ncalls;
    table->tottime_ns += row.tottime_ns;
    table->overhead_ns += row.overhead_ns;
}

struct table *table_new(const struct profile *profile, struct scope scope) {
    struct table *table = g_new(struct table, 1);
    *table = (struct table){
        .profile = profile,
        .scope = scope,
        .edges = edges_in(profile, scope),
        .rows = g_array_new(FALSE, FALSE, sizeof(struct row)),
    };
    edges_combine(table->edges);
    struct edge *edges = (struct edge *)table->edges->data;
    for (guint first = 0, end = 0; first < table->edges->len; first = end) {
        while (end < table->edges->len && edges[end].callee == edges[first].callee) end++;
        add_row(table, &edges[first], end - first);
    }
    return table;
}

void table_free(struct table *table) {
    if (!table) return;
    g_array_unref(table->edges);
    g_array_unref(table->rows);
    g_free(table);
}

bool sort_column_parse(const char *name, enum sort_column *column, GError **error) {
    static const struct {
        const char *name;
        enum sort_column column;
    } columns[] = {
        {"cumtime", SORT_CUMTIME}, {"total", SORT_CUMTIME}, {"tottime", SORT_TOTTIME},
        {"self", SORT_TOTTIME},    {"self%", SORT_TOTTIME}, {"ncalls", SORT_NCALLS},
        {"calls", SORT_NCALLS},    {"ccalls", SORT_CCALLS}, {"overhead", SORT_OVERHEAD},
        {"func", SORT_FUNC},       {"function", SORT_FUNC}, {"file", SORT_FILE},
        {"source", SORT_FILE},     {"module", SORT_MODULE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (g_ascii_strcasecmp(name, columns[i].name) == 0) {
            *column = columns[i].column;
            return true;
        }
    }
    return fail(error,
                "cannot sort by '%s'; choose cumtime, tottime, ncalls, ccalls, overhead, func, "
                "file or module",
                name);
}

struct ordering {
    const struct profile *profile;
    enum sort_column column;
    bool named_by_caller;
};

static int compare_column(const struct row *one, const struct row *other,
                          const struct ordering *ordering) {
    const struct function *first = profile_function(ordering->profile, one->function);
    const struct function *second = profile_function(ordering->profile, other->function);
    switch (ordering->column) {
    case SORT_TOTTIME:
        return COMPARE(other->tottime_ns, one->tottime_ns);
    case SORT_NCALLS:
        return COMPARE(other->ncalls, one->ncalls);
    case SORT_CCALLS:
        return COMPARE(other->ccalls, one->ccalls);
    case SORT_OVERHEAD:
        return COMPARE(other->overhead_ns, one->overhead_ns);
    case SORT_FUNC:
        return strcmp(first->func, second->func);
    case SORT_FILE:
        return first->file == second->file ? COMPARE(first->line, second->line)
                                           : strcmp(first->file, second->file);
    case SORT_MODULE:
        return strcmp(first->module, second->module);
    default:
        return 0;
    }
}

// Ties go by cumtime, calls and id, so that a report is the same every time.
static int compare_rows(const void *left, const void *right, void *ordering) {
    const struct row *one = left, *other = right;
    int order = compare_column(one, other, ordering);
    if (order == 0) order = COMPARE(other->cumtime_ns, one->cumtime_ns);
    if (order == 0) order = COMPARE(other->ncalls, one->ncalls);
    return order != 0 ? order : COMPARE(one->function, other->function);
}

void table_sort(struct table *table, enum sort_column column) {
    struct ordering ordering = {.profile = table->profile, .column = column};
    g_array_sort_with_data(table->rows, compare_rows, &ordering);
}

static struct row edge_as_row(const struct edge *edge, const struct ordering *ordering) {
    return (struct row){
        .function = ordering->named_by_caller ? edge->caller : edge->callee,
        .ncalls = edge->ncalls,
        .ccalls = edge->ccalls,
        .tottime_ns = edge->tottime_ns,
        .cumtime_ns = edge->cumtime_ns,
        .overhead_ns = edge->overhead_ns,
    };
}

static int compare_edges(const void *left, const void *right, void *ordering) {
    struct row one = edge_as_row(left, ordering), other = edge_as_row(right, ordering);
    return compare_rows(&one, &other, ordering);
}

void edges_sort(GArray *edges, const struct profile *profile, enum sort_column column,
                bool named_by_caller) {
    struct ordering ordering = {profile, column, named_by_caller};
    g_array_sort_with_data(edges, compare_edges, &ordering);
}

const char *row_note(const struct profile *profile, const struct row *row) {
    if (profile_function(profile, row->function)->throttled) return "throttled";
    return row->overhead_ns > row->tottime_ns / 2 ? "mostly overhead" : "";
}
