// Derives function rows from edges, and sorts both.
#include "report/model/table.h"

#include <string.h>

#include "report/base/error.h"
#include "report/base/figures.h"
#include "report/model/overhead.h"

#define OFFSETS(id, member, ...) \
    {offsetof(struct edge, member), offsetof(struct row, member), offsetof(struct table, member)},
#define ROW_OFFSET(id, member, ...) {.in_row = offsetof(struct row, member)},
static const struct {
    size_t in_edge, in_row, in_table;
} offsets[ROW_MEASURES] = {EACH_MEASURE(OFFSETS) EACH_LENGTH_MEASURE(ROW_OFFSET)};

uint64_t row_amount(const struct row *row, enum measure measure) {
    return G_STRUCT_MEMBER(uint64_t, row, offsets[measure].in_row);
}

void row_set_amount(struct row *row, enum measure measure, uint64_t amount) {
    G_STRUCT_MEMBER(uint64_t, row, offsets[measure].in_row) = amount;
}

void row_set_lengths(struct row *row, const struct lengths *lengths) {
    row->lengths = lengths;
    for (enum measure each = MEASURES; each < ROW_MEASURES; each++) {
        row_set_amount(row, each, lengths_percentile(lengths, measures[each].percentile).ns);
    }
}

uint64_t edge_amount(const struct edge *edge, enum measure measure) {
    return G_STRUCT_MEMBER(uint64_t, edge, offsets[measure].in_edge);
}

uint64_t table_total(const struct table *table, enum measure measure) {
    return G_STRUCT_MEMBER(uint64_t, table, offsets[measure].in_table);
}

static struct row edge_as_row(const struct edge *edge, uint32_t function) {
#define COPY(id, member, ...) .member = edge->member,
#define BLANK(id, member, ...) .member = NOT_MEASURED,
    return (struct row){.function = function, EACH_MEASURE(COPY) EACH_LENGTH_MEASURE(BLANK)};
}

struct row row_from_edges(const struct edge *sum) {
    struct row row = edge_as_row(sum, sum->callee);
    row.ccalls = sum->primitive_calls;
    row.cumtime_ns = sum->primitive_ns;
    return row;
}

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

static GArray *lengths_in(const struct profile *profile, struct scope scope) {
    switch (scope.kind) {
    case SCOPE_THREAD:
        return lengths_array_new();
    case SCOPE_SECTION:
        return g_array_ref(profile_section(profile, scope.index)->lengths);
    case SCOPE_PROCESS:
        return g_array_ref(profile_process(profile, scope.index)->lengths);
    default:
        return lengths_of_processes(profile, NULL);
    }
}

static int compare_callers(const void *left, const void *right) {
    const struct edge *one = left, *other = right;
    int order = amounts_compare(other->ncalls, one->ncalls);
    if (order == 0 && !is_measured(one->ncalls)) {
        order = amounts_compare(other->primitive_ns, one->primitive_ns);
    }
    return order != 0 ? order : COMPARE(one->caller, other->caller);
}

// `callers` are all the edges that lead to one function.
static void add_row(struct table *table, struct edge *callers, uint32_t count) {
    if (count > 1) qsort(callers, count, sizeof *callers, compare_callers);
    struct edge sum = *callers;
    for (uint32_t i = 1; i < count; i++) edge_add(&sum, &callers[i]);
    struct row row = row_from_edges(&sum);
    row_set_lengths(&row, lengths_array_find(table->lengths, row.function));
    row.callers = callers;
    row.caller_count = count;
    g_array_append_val(table->rows, row);
    table->timed_ns += amount_or_zero(row.tottime_ns);
    table->uncounted_rows += !is_measured(row.ncalls);
#define COMBINE(id, member, ...) \
    table->member = measure_combine(MEASURE_##id, table->member, row.member);
    EACH_MEASURE(COMBINE)
}

struct table *table_new(const struct profile *profile, struct scope scope) {
    struct table *table = g_new(struct table, 1);
    *table = (struct table){
        .profile = profile,
        .scope = scope,
        .edges = edges_in(profile, scope),
        .lengths = lengths_in(profile, scope),
        .rows = g_array_new(FALSE, FALSE, sizeof(struct row)),
    };
    edges_combine(table->edges);
    struct edge *edges = (struct edge *)table->edges->data;
    for (guint first = 0, end = 0; first < table->edges->len; first = end) {
        while (end < table->edges->len && edges[end].callee == edges[first].callee) end++;
        add_row(table, &edges[first], end - first);
    }
    if (table->rows->len > 0 && table->uncounted_rows == table->rows->len) {
        table->ncalls = NOT_MEASURED;
    }
    return table;
}

void table_free(struct table *table) {
    if (!table) return;
    g_array_unref(table->edges);
    g_array_unref(table->lengths);
    g_array_unref(table->rows);
    g_free(table);
}

// The columns that are not measures, and the other headings of the text table.
static const struct {
    const char *name;
    enum sort_column column;
    bool is_listed;
} other_columns[] = {
    {"func", SORT_FUNC, true},      {"file", SORT_FILE, true},    {"module", SORT_MODULE, true},
    {"function", SORT_FUNC, false}, {"source", SORT_FILE, false}, {"self%", SORT_TOTTIME, false},
};

static char *describe_columns(void) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < ROW_MEASURES; i++) g_ptr_array_add(names, (char *)measures[i].name);
    for (size_t i = 0; i < G_N_ELEMENTS(other_columns); i++) {
        if (other_columns[i].is_listed) g_ptr_array_add(names, (char *)other_columns[i].name);
    }
    return figure_choices(names);
}

bool sort_column_parse(const char *name, enum sort_column *column, GError **error) {
    enum measure measure = MEASURE_CUMTIME;
    if (measure_find(name, &measure)) {
        *column = (enum sort_column)measure;
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(other_columns); i++) {
        if (g_ascii_strcasecmp(name, other_columns[i].name) == 0) {
            *column = other_columns[i].column;
            return true;
        }
    }
    g_autofree char *choices = describe_columns();
    return fail(error, "cannot sort by '%s'; choose %s", name, choices);
}

struct ordering {
    const struct profile *profile;
    enum sort_column column;
    bool named_by_caller;
};

static int compare_measure(const struct row *one, const struct row *other, enum measure measure) {
    return amounts_compare(row_amount(other, measure), row_amount(one, measure));
}

static int compare_column(const struct row *one, const struct row *other,
                          const struct ordering *ordering) {
    const struct function *first = profile_function(ordering->profile, one->function);
    const struct function *second = profile_function(ordering->profile, other->function);
    switch (ordering->column) {
    case SORT_FUNC:
        return strcmp(first->func, second->func);
    case SORT_FILE:
        return first->file == second->file ? COMPARE(first->line, second->line)
                                           : strcmp(first->file, second->file);
    case SORT_MODULE:
        return strcmp(first->module, second->module);
    default:
        return compare_measure(one, other, (enum measure)ordering->column);
    }
}

// Ties go by cumtime, calls and id, so that a report is the same every time.
static int compare_rows(const void *left, const void *right, void *ordering) {
    const struct row *one = left, *other = right;
    int order = compare_column(one, other, ordering);
    if (order == 0) order = compare_measure(one, other, MEASURE_CUMTIME);
    if (order == 0) order = compare_measure(one, other, MEASURE_NCALLS);
    return order != 0 ? order : COMPARE(one->function, other->function);
}

void table_sort(struct table *table, enum sort_column column) {
    struct ordering ordering = {.profile = table->profile, .column = column};
    g_array_sort_with_data(table->rows, compare_rows, &ordering);
}

static struct row sorted_as(const struct edge *edge, const struct ordering *ordering) {
    return edge_as_row(edge, ordering->named_by_caller ? edge->caller : edge->callee);
}

static int compare_edges(const void *left, const void *right, void *ordering) {
    struct row one = sorted_as(left, ordering), other = sorted_as(right, ordering);
    return compare_rows(&one, &other, ordering);
}

void edges_sort(GArray *edges, const struct profile *profile, enum sort_column column,
                bool named_by_caller) {
    struct ordering ordering = {profile, column, named_by_caller};
    g_array_sort_with_data(edges, compare_edges, &ordering);
}

const char *row_note(const struct profile *profile, const struct row *row) {
    if (profile_function(profile, row->function)->throttled) return "throttled";
    return overhead_is_most_of(row) ? "mostly overhead" : "";
}
