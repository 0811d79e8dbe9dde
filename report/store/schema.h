// The tables of profile.db, described once for both the writer and the reader.
//
// The format grows without a new version. A column or table that version 1 did not have is marked
// `added`, and any file may lack it. A reader passes over those that it does not know.
#ifndef CALLPROF_SCHEMA_H
#define CALLPROF_SCHEMA_H

#include <sqlite3.h>

#include "report/model/paths.h"
#include "report/model/table.h"
#include "report/store/stored_calls.h"

enum {
    SCHEMA_APPLICATION_ID = 0x63707266,  // "cprf"
    SCHEMA_VERSION = 2,
};

// In the order of writing and reading: a table refers only to earlier tables and its earlier rows.
enum schema_table_id {
    TABLE_RUN,
    TABLE_WARNINGS,
    TABLE_FILES,
    TABLE_FUNCTIONS,
    TABLE_PROCESSES,
    TABLE_THREADS,
    TABLE_EDGES,
    TABLE_VIAS,
    TABLE_SECTIONS,
    TABLE_SECTION_EDGES,
    TABLE_TIMERS,
    TABLE_LINES,
    TABLE_LENGTHS,
    TABLE_SECTION_LENGTHS,
    TABLE_PERCENTILES,  // follows from the lengths, so it is written for SQL clients and never read
    TABLE_SLOWEST,
    TABLE_TIMELINE,
    TABLE_PHASES,
    TABLE_PATHS,
    TABLE_COUNT,
};

// What a field of a row's struct holds.
enum column_type {
    COLUMN_TEXT,    // const char *
    COLUMN_COUNT,   // uint64_t, stored as at most INT64_MAX
    COLUMN_BITS,    // any 64 bits
    COLUMN_INT32,   // int32_t
    COLUMN_UINT32,  // uint32_t
    COLUMN_BOOL,    // bool
    COLUMN_ID,      // uint32_t: the id of a row; NO_FUNCTION is stored as 0
    COLUMN_INDEX,   // uint32_t: the id of a row less 1; NO_PARENT is stored as 0
};

struct schema_column {
    const char *name;
    size_t offset;
    enum column_type type;
    enum schema_table_id target;  // of an id or an index
    bool optional;                // an id or an index may be stored as 0
    // A COLUMN_COUNT that may be NOT_MEASURED, which is stored as NULL.
    bool nullable;
    // A file may lack it, or hold NULL. A COLUMN_COUNT then reads as NOT_MEASURED, a text as empty,
    // an index as NO_PARENT, and anything else as 0.
    bool added;
    const char *comment;  // for those who read the schema in an SQL client; may be NULL
};

// Besides its columns, each table has an `id` that counts from 1.
struct schema_table {
    const char *name;
    const struct schema_column *columns;  // up to one without a name
    // A file may lack it, and it then has no rows. Where that must differ from a table that was
    // measured and is empty, an added count in `run` tells the two apart, also after a merge.
    bool added;
};

extern const struct schema_table schema_tables[TABLE_COUNT];

static inline bool column_may_be_null(const struct schema_column *column) {
    return column->nullable || column->added;
}

// The rows that are not simply a struct of the model.
struct stored_warning {
    const char *message, *kind;
};

struct stored_thread {
    struct thread thread;
    struct path_weight paths;
};

struct stored_edge {
    uint32_t owner;  // a thread or a section
    struct edge edge;
};

// The SQL that creates all tables and views. The caller frees it.
char *schema_sql(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

#endif
