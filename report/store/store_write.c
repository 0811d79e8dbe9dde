// Writes a profile as an SQLite database. The database is built in memory and then written as
// plain bytes, so it needs no journal and none of the file locks that network file systems refuse.
#include "report/base/error.h"
#include "report/store/schema.h"
#include "report/store/store.h"

// One statement for many rows costs much less than one for each.
enum { BATCH_ROWS = 32 };

struct writer {
    sqlite3 *database;
    sqlite3_stmt *single_inserts[TABLE_COUNT], *batch_inserts[TABLE_COUNT];
    int status;  // the first failure; nothing more is tried after it
};

static void execute(struct writer *writer, const char *sql) {
    if (writer->status != SQLITE_OK) return;
    writer->status = sqlite3_exec(writer->database, sql, NULL, NULL, NULL);
}

static sqlite3_stmt *prepare_insert(struct writer *writer, enum schema_table_id id, int rows) {
    if (writer->status != SQLITE_OK) return NULL;
    const struct schema_table *table = &schema_tables[id];
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT INTO %s VALUES ", table->name);
    for (int row = 0; row < rows; row++) {
        g_string_append(sql, row ? ", (NULL" : "(NULL");
        for (int i = 0; table->columns[i].name; i++) g_string_append(sql, ", ?");
        g_string_append_c(sql, ')');
    }
    sqlite3_stmt *statement = NULL;
    writer->status = sqlite3_prepare_v2(writer->database, sql->str, -1, &statement, NULL);
    return statement;
}

static int64_t stored_number(enum column_type type, const void *field) {
    switch (type) {
    case COLUMN_COUNT:
        return (int64_t)MIN(*(const uint64_t *)field, (uint64_t)INT64_MAX);
    case COLUMN_BITS:
        return *(const int64_t *)field;
    case COLUMN_INT32:
        return *(const int32_t *)field;
    case COLUMN_BOOL:
        return *(const bool *)field;
    case COLUMN_INDEX:
        return *(const uint32_t *)field == NO_PARENT ? 0 : *(const uint32_t *)field + 1;
    default:
        return *(const uint32_t *)field;
    }
}

static int bind_field(sqlite3_stmt *statement, int place, const struct schema_column *column,
                      const void *field) {
    if (column->type == COLUMN_TEXT) {
        return sqlite3_bind_text(statement, place, *(const char *const *)field, -1, SQLITE_STATIC);
    }
    if (column->type == COLUMN_COUNT && column_may_be_null(column) &&
        !is_measured(*(const uint64_t *)field)) {
        return sqlite3_bind_null(statement, place);
    }
    return sqlite3_bind_int64(statement, place, stored_number(column->type, field));
}

static void insert_rows(struct writer *writer, enum schema_table_id id, const void *rows,
                        size_t count, size_t row_size) {
    const char *row = rows;
    while (count > 0 && writer->status == SQLITE_OK) {
        bool batch = count >= BATCH_ROWS;
        sqlite3_stmt *statement = batch ? writer->batch_inserts[id] : writer->single_inserts[id];
        int place = 1;
        for (int left = batch ? BATCH_ROWS : 1; left > 0; left--, count--, row += row_size) {
            for (const struct schema_column *column = schema_tables[id].columns; column->name;
                 column++) {
                writer->status = bind_field(statement, place++, column, row + column->offset);
                if (writer->status != SQLITE_OK) return;
            }
        }
        sqlite3_step(statement);
        writer->status = sqlite3_reset(statement);  // repeats the step's failure
    }
}

static void insert(struct writer *writer, enum schema_table_id id, const void *row) {
    insert_rows(writer, id, row, 1, 0);
}

static void insert_array(struct writer *writer, enum schema_table_id id, GArray *rows,
                         guint first) {
    if (rows->len <= first) return;
    size_t row_size = g_array_get_element_size(rows);
    insert_rows(writer, id, rows->data + first * row_size, rows->len - first, row_size);
}

static void insert_edges(struct writer *writer, enum schema_table_id id, uint32_t owner,
                         const GArray *edges) {
    g_autofree struct stored_edge *rows = g_new(struct stored_edge, edges->len);
    for (guint i = 0; i < edges->len; i++) {
        rows[i] = (struct stored_edge){owner, g_array_index(edges, struct edge, i)};
    }
    insert_rows(writer, id, rows, edges->len, sizeof *rows);
}

static void insert_lengths(struct writer *writer, enum schema_table_id id, uint32_t owner,
                           const GArray *array) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < array->len; i++) {
        struct stored_lengths row =
            stored_lengths_from(owner, &g_array_index(array, struct lengths, i), text);
        insert(writer, id, &row);
    }
}

static void insert_percentiles(struct writer *writer, const struct profile *profile) {
    g_autoptr(GArray) sums = lengths_of_processes(profile, NULL);
    for (guint i = 0; i < sums->len; i++) {
        const struct lengths *lengths = &g_array_index(sums, struct lengths, i);
        struct row row = {.function = lengths->function};
        row_set_lengths(&row, lengths);
        insert(writer, TABLE_PERCENTILES, &row);
    }
}

static void insert_calls(struct writer *writer, const struct profile *profile) {
    for (guint i = 0; i < profile->processes->len; i++) {
        insert_lengths(writer, TABLE_LENGTHS, i, profile_process(profile, i)->lengths);
    }
    for (guint i = 0; i < profile->sections->len; i++) {
        insert_lengths(writer, TABLE_SECTION_LENGTHS, i, profile_section(profile, i)->lengths);
    }
    insert_percentiles(writer, profile);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < profile->slowest->len; i++) {
        struct stored_slow_call row = stored_slow_call_from(profile_slow_call(profile, i), text);
        insert(writer, TABLE_SLOWEST, &row);
    }
    g_autoptr(GArray) timeline = profile_timeline_longest_first(profile);
    insert_array(writer, TABLE_TIMELINE, timeline, 0);
    insert_array(writer, TABLE_PHASES, profile->phases, 0);
}

static void insert_paths(struct writer *writer, const struct profile *profile) {
    g_autoptr(GArray) ranking = paths_rank(profile);
    insert_array(writer, TABLE_PATHS, ranking, 0);
}

static void insert_profile(struct writer *writer, const struct profile *profile) {
    insert_paths(writer, profile);  // first, as ranking them takes much memory for a moment
    insert(writer, TABLE_RUN, &profile->run);
    for (guint i = 0; i < profile->warnings->len; i++) {
        const struct warning *warning = &g_array_index(profile->warnings, struct warning, i);
        struct stored_warning row = {warning->message, warning_kind_name(warning->kind)};
        insert(writer, TABLE_WARNINGS, &row);
    }
    insert_array(writer, TABLE_FUNCTIONS, profile->functions, 1);
    insert_array(writer, TABLE_PROCESSES, profile->processes, 0);
    for (guint i = 0; i < profile->threads->len; i++) {
        const struct thread *thread = profile_thread(profile, i);
        insert(writer, TABLE_THREADS, &(struct stored_thread){*thread, paths_total(thread)});
        insert_edges(writer, TABLE_EDGES, i, thread->edges);
    }
    insert_array(writer, TABLE_VIAS, profile->vias, 0);
    insert_array(writer, TABLE_SECTIONS, profile->sections, 0);
    for (guint i = 0; i < profile->sections->len; i++) {
        insert_edges(writer, TABLE_SECTION_EDGES, i, profile_section(profile, i)->edges);
    }
    insert_array(writer, TABLE_TIMERS, profile->timers, 0);
    insert_array(writer, TABLE_LINES, profile->lines, 0);
    insert_calls(writer, profile);
}

// Unlike a plain database in memory, this one is in one piece, and needs no copy to be written.
static int open_in_one_piece(sqlite3 **database) {
    sqlite3_int64 limit = STORE_SIZE_LIMIT - (1 << 16);  // the most pages that SQLite can allocate
    int status =
        sqlite3_open_v2(":memory:", database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (status != SQLITE_OK) return status;
    status = sqlite3_deserialize(*database, "main", NULL, 0, 0,
                                 SQLITE_DESERIALIZE_RESIZEABLE | SQLITE_DESERIALIZE_FREEONCLOSE);
    if (status != SQLITE_OK) return status;
    return sqlite3_file_control(*database, "main", SQLITE_FCNTL_SIZE_LIMIT, &limit);
}

static void write_out(sqlite3 *database, FILE *out) {
    sqlite3_int64 size = 0;
    const unsigned char *bytes =
        sqlite3_serialize(database, "main", &size, SQLITE_SERIALIZE_NOCOPY);
    fwrite(bytes, 1, (size_t)size, out);
}

bool store_write(FILE *out, const struct profile *profile, const char *const *files,
                 GError **error) {
    g_autoptr(sqlite3) database = NULL;
    int status = open_in_one_piece(&database);
    struct writer writer = {.database = database, .status = status};
    g_autofree char *schema = schema_sql();
    execute(&writer, "PRAGMA journal_mode = OFF; BEGIN");
    execute(&writer, schema);
    for (int id = 0; id < TABLE_COUNT; id++) {
        writer.single_inserts[id] = prepare_insert(&writer, id, 1);
        writer.batch_inserts[id] = prepare_insert(&writer, id, BATCH_ROWS);
    }
    for (; files && *files; files++) insert(&writer, TABLE_FILES, (const void *)files);
    insert_profile(&writer, profile);
    for (int id = 0; id < TABLE_COUNT; id++) {
        sqlite3_finalize(writer.single_inserts[id]);
        sqlite3_finalize(writer.batch_inserts[id]);
    }
    execute(&writer, "COMMIT");
    if (writer.status == SQLITE_OK) write_out(database, out);
    if (writer.status == SQLITE_FULL) {
        return fail(error, STORE_FILE_NAME " would be over its limit of %d GiB",
                    (int)(STORE_SIZE_LIMIT >> 30));
    }
    return writer.status == SQLITE_OK ||
           fail(error, "cannot build " STORE_FILE_NAME ": %s", sqlite3_errstr(writer.status));
}
