// The function table of a profile, or of one part of it, as every report shows it.
#ifndef CALLPROF_TABLE_H
#define CALLPROF_TABLE_H

#include "report/model/profile.h"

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
    uint64_t ncalls, ccalls, tottime_ns, cumtime_ns, overhead_ns;
    // The table's edges that lead to it, most calls first. One may come from NO_FUNCTION.
    const struct edge *callers;
    uint32_t caller_count;
};

struct table {
    const struct profile *profile;  // must outlive the table
    struct scope scope;
    GArray *edges;  // struct edge, each caller and callee once
    GArray *rows;   // struct row; may be sorted and thinned, which leaves the totals as they are
    uint64_t ncalls, tottime_ns, overhead_ns;
};

// The cost follows the edges in `scope`, not the size of the profile. Rows are in order of id.
struct table *table_new(const struct profile *profile, struct scope scope);
void table_free(struct table *table);

typedef struct table Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

static inline const struct row *table_row(const struct table *table, guint index) {
    return &g_array_index(table->rows, struct row, index);
}

// Numbers sort largest first, and texts from A to Z.
enum sort_column {
    SORT_CUMTIME,
    SORT_TOTTIME,
    SORT_NCALLS,
    SORT_CCALLS,
    SORT_OVERHEAD,
    SORT_FUNC,
    SORT_FILE,
    SORT_MODULE,
};

// Takes a column's name in the CSV or in the text table, in any letter case.
bool sort_column_parse(const char *name, enum sort_column *column, GError **error);

void table_sort(struct table *table, enum sort_column column);

// Sorts struct edge by each edge's own figures. Texts are those of the callee, or of the caller.
void edges_sort(GArray *edges, const struct profile *profile, enum sort_column column,
                bool named_by_caller);

// "throttled", "mostly overhead" or the empty text.
const char *row_note(const struct profile *profile, const struct row *row);

#endif
