// The function table of a profile, or of one part of it, as every report shows it.
#ifndef CALLPROF_TABLE_H
#define CALLPROF_TABLE_H

#include "report/model/lengths.h"

enum scope_kind { SCOPE_ALL, SCOPE_PROCESS, SCOPE_THREAD, SCOPE_SECTION };

// A part of a profile. `index` is into its processes, threads or sections.
struct scope {
    enum scope_kind kind;
    uint32_t index;
};

// How many parts of this kind the profile has.
uint32_t scope_count(const struct profile *profile, enum scope_kind kind);

// One function, with pstats' meanings.
struct row {
    uint32_t function;
    EACH_MEASURE(MEASURE_MEMBER)         // ncalls, ccalls, tottime_ns, cumtime_ns, overhead_ns, ...
    EACH_LENGTH_MEASURE(MEASURE_MEMBER)  // p50_ns, ..., max_ns; may be NOT_MEASURED
    const struct lengths *lengths;       // that these come from; may be NULL
    // The table's edges that lead to it, most calls first; then the uncounted ones, most time
    // first. One may come from NO_FUNCTION.
    const struct edge *callers;
    uint32_t caller_count;
};

uint64_t row_amount(const struct row *row, enum measure measure);
void row_set_amount(struct row *row, enum measure measure, uint64_t amount);

// `lengths` may be NULL, and must otherwise outlive the row.
void row_set_lengths(struct row *row, const struct lengths *lengths);

// Whether `max_ns` is only an upper bound.
static inline bool row_max_is_bound(const struct row *row) {
    return row->lengths && row->lengths->longest_is_bound;
}

// The edge's own figure, as callers.csv has it.
uint64_t edge_amount(const struct edge *edge, enum measure measure);

// What an edge, or a sum of edges, gives to the row of its callee. The row has no callers and
// no lengths.
struct row row_from_edges(const struct edge *sum);

struct table {
    const struct profile *profile;  // must outlive the table
    struct scope scope;
    GArray *edges;    // struct edge, each caller and callee once
    GArray *lengths;  // struct lengths; none in a thread's table
    GArray *rows;     // struct row; may be sorted and thinned, which leaves the totals as they are
    EACH_MEASURE(MEASURE_MEMBER)  // of all rows together, which means something IN_TOTALS
    uint64_t timed_ns;        // the self time of the rows that have one, of which shares are taken
    uint32_t uncounted_rows;  // those whose ncalls is NOT_MEASURED, and so not in the total
};

uint64_t table_total(const struct table *table, enum measure measure);

// The cost follows the edges in `scope`, not the size of the profile. Rows are in order of id.
struct table *table_new(const struct profile *profile, struct scope scope);
void table_free(struct table *table);

typedef struct table Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

static inline const struct row *table_row(const struct table *table, guint index) {
    return &g_array_index(table->rows, struct row, index);
}

// Measures sort largest first, with NOT_MEASURED last, and texts from A to Z. A measure's column
// has the value of its enum measure.
#define SORT_ID(id, ...) SORT_##id,
enum sort_column {
    EACH_MEASURE(SORT_ID) EACH_LENGTH_MEASURE(SORT_ID) SORT_FUNC,
    SORT_FILE,
    SORT_MODULE
};

static inline bool sort_column_is_measure(enum sort_column column) {
    return column < SORT_FUNC;
}

// Takes a column's name in the CSV or in the text table, in any letter case.
bool sort_column_parse(const char *name, enum sort_column *column, GError **error);

void table_sort(struct table *table, enum sort_column column);

// Sorts struct edge by each edge's own figures. Texts are those of the callee, or of the caller.
void edges_sort(GArray *edges, const struct profile *profile, enum sort_column column,
                bool named_by_caller);

// "throttled", "mostly overhead" or the empty text.
const char *row_note(const struct profile *profile, const struct row *row);

#endif
