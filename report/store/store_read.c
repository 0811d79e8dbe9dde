// Reads profile.db, trusting nothing in it.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/model/limits.h"
#include "report/model/lines.h"
#include "report/store/first_warnings.h"
#include "report/store/schema.h"
#include "report/store/store.h"

// The pages of a damaged file can lead into each other, so that a little of it stands for endless
// rows or text. A sound file takes under one of SQLite's steps for each byte.
enum { STEPS_PER_BYTE = 16, STEPS_PER_CHECK = 4096 };

struct reader {
    const char *path;
    GMappedFile *file;
    sqlite3 *database;
    uint32_t rows_read[TABLE_COUNT];  // or skipped
    int64_t steps_left, text_left;
    struct store_selection wanted;
    struct profile *profile;
    GPtrArray *files;     // char *
    GArray *path_totals;  // struct path_weight, for each thread
    GArray *ranking;      // struct ranked_path
};

union stored_row {
    const char *text;
    struct run run;
    struct stored_warning warning;
    struct function function;
    struct process process;
    struct stored_thread thread;
    struct stored_edge edge;
    struct via via;
    struct section section;
    struct timer timer;
    struct source_line line;
    struct stored_lengths lengths;
    struct stored_slow_call slow;
    struct call call;
    struct long_phase phase;
    struct ranked_path path;
};

static struct reader reader_for(const char *path) {
    return (struct reader){
        .path = path,
        .profile = profile_new(),
        .files = g_ptr_array_new_with_free_func(g_free),
        .path_totals = g_array_new(FALSE, FALSE, sizeof(struct path_weight)),
        .ranking = g_array_new(FALSE, FALSE, sizeof(struct ranked_path)),
    };
}

static void reader_clear(struct reader *reader) {
    sqlite3_close(reader->database);
    g_clear_pointer(&reader->file, g_mapped_file_unref);
    profile_free(reader->profile);
    g_clear_pointer(&reader->files, g_ptr_array_unref);
    g_array_unref(reader->path_totals);
    g_array_unref(reader->ranking);
}

typedef struct reader Reader;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool fail_damaged(const struct reader *reader, const char *cause, GError **error) {
    return fail(error, "%s is damaged: %s", reader->path, cause);
}

static bool fail_in_sqlite(const struct reader *reader, GError **error) {
    if (reader->steps_left < 0) {
        return fail(error, "%s is damaged: reading it passed the limit of %d steps a byte",
                    reader->path, STEPS_PER_BYTE);
    }
    if (sqlite3_errcode(reader->database) == SQLITE_TOOBIG) {
        return fail(error, "%s is damaged: a value in it is over the limit of %d MiB", reader->path,
                    LONGEST_TEXT >> 20);
    }
    return fail_damaged(reader, sqlite3_errmsg(reader->database), error);
}

static bool map_file(struct reader *reader, GError **error) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int descriptor = open(reader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return fail(error, "cannot read %s: %s", reader->path, g_strerror(errno));
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        fail(error, "%s is not a callprof profile: it is not a regular file", reader->path);
    } else if ((uint64_t)status.st_size > STORE_SIZE_LIMIT) {
        fail(error, "%s is not a callprof profile: it is over the limit of %d GiB", reader->path,
             (int)(STORE_SIZE_LIMIT >> 30));
    } else if (!(reader->file = g_mapped_file_new_from_fd(descriptor, FALSE, error))) {
        g_prefix_error(error, "cannot read %s: ", reader->path);
    }
    close(descriptor);
    return reader->file != NULL;
}

static uint32_t big_endian(const char *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | (unsigned char)bytes[i];
    return value;
}

// Places in the file's header.
enum { PAGE_SIZE_AT = 16, PAGES_AT = 28, VERSION_AT = 60, APPLICATION_AT = 68, END = 100 };

bool store_is_at(const char *path) {
    char bytes[END] = "";
    FILE *file = fopen(path, "re");
    if (!file) return false;
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return size == END && big_endian(bytes + APPLICATION_AT, 4) == SCHEMA_APPLICATION_ID;
}

// SQLite calls a truncated file "malformed"; its documented header tells the real cause.
static bool check_header(const char *path, const char *bytes, size_t size, GError **error) {
    enum { JOURNAL_AT = 18, WRITE_AHEAD = 2 };
    static const char magic[] = "SQLite format 3";
    if (size == 0) return fail(error, "%s is not a callprof profile: it is empty", path);
    if (memcmp(bytes, magic, MIN(size, sizeof magic)) != 0) {
        return fail(error, "%s is not a callprof profile; give a profile folder or its %s", path,
                    STORE_FILE_NAME);
    }
    if (size < END) return fail(error, "%s is truncated: it has only %zu bytes", path, size);
    if (big_endian(bytes + APPLICATION_AT, 4) != SCHEMA_APPLICATION_ID) {
        return fail(error, "%s is not a callprof profile: it is another program's SQLite database",
                    path);
    }
    uint32_t version = big_endian(bytes + VERSION_AT, 4);
    if (version > SCHEMA_VERSION) {
        return fail(error,
                    "%s was written by a newer callprof (format %u; this one reads up to %d)", path,
                    version, SCHEMA_VERSION);
    }
    if (version == 0) return fail(error, "%s is damaged: it has no format version", path);
    if (bytes[JOURNAL_AT] == WRITE_AHEAD) {
        return fail(error,
                    "%s was switched to a write-ahead log; undo that in sqlite3 with PRAGMA "
                    "journal_mode=DELETE",
                    path);
    }
    size_t page_size = big_endian(bytes + PAGE_SIZE_AT, 2);
    size_t whole = (page_size == 1 ? 65536 : page_size) * big_endian(bytes + PAGES_AT, 4);
    return size >= whole ||
           fail(error, "%s is truncated: it has %zu of its %zu bytes", path, size, whole);
}

static int is_out_of_steps(void *context) {
    struct reader *reader = context;
    reader->steps_left -= STEPS_PER_CHECK;
    return reader->steps_left < 0;
}

static void set_limits(struct reader *reader, int64_t file_size) {
    reader->steps_left = STEPS_PER_BYTE * file_size;
    reader->text_left = file_size;
    sqlite3_progress_handler(reader->database, STEPS_PER_CHECK, is_out_of_steps, reader);
    sqlite3_limit(reader->database, SQLITE_LIMIT_LENGTH, LONGEST_TEXT);
}

// The file is mapped, so pages of call paths that are not wanted are never read.
static bool open_database(struct reader *reader, GError **error) {
    if (!map_file(reader, error)) return false;
    char *bytes = g_mapped_file_get_contents(reader->file);
    sqlite3_int64 size = (sqlite3_int64)g_mapped_file_get_length(reader->file);
    if (!check_header(reader->path, bytes, (size_t)size, error)) return false;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(":memory:", &reader->database, flags, NULL) ||
        sqlite3_db_config(reader->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) ||
        sqlite3_db_config(reader->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL) ||
        sqlite3_deserialize(reader->database, "main", (unsigned char *)bytes, size, size,
                            SQLITE_DESERIALIZE_READONLY) ||
        sqlite3_exec(reader->database, "PRAGMA cell_size_check = ON", NULL, NULL, NULL)) {
        return fail_in_sqlite(reader, error);
    }
    set_limits(reader, size);
    return true;
}

// A view, a virtual table or a generated column would run the file's own SQL, perhaps for ever.
static bool check_plain_table(const struct reader *reader, const char *name, GError **error) {
    static const char sql[] =
        "SELECT 1 FROM sqlite_schema WHERE name = ?1 AND type = 'table' AND rootpage > 0"
        " AND sql LIKE 'CREATE TABLE %'"
        " AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(?1) WHERE hidden)";
    g_autoptr(sqlite3_stmt) query = NULL;
    int status = sqlite3_prepare_v2(reader->database, sql, -1, &query, NULL);
    if (status == SQLITE_OK) status = sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC);
    if (status == SQLITE_OK) status = sqlite3_step(query);
    if (status == SQLITE_DONE) {
        return fail(error, "%s is damaged: it has no plain table '%s'", reader->path, name);
    }
    return status == SQLITE_ROW || fail_in_sqlite(reader, error);
}

// Only rows already read can be referred to, which also puts every parent before its children.
static bool read_number(const struct reader *reader, const struct schema_column *column,
                        int64_t number, void *field) {
    switch (column->type) {
    case COLUMN_COUNT:
    case COLUMN_BITS:
        *(int64_t *)field = number;
        return column->type == COLUMN_BITS || number >= 0;
    case COLUMN_INT32:
        *(int32_t *)field = (int32_t)number;
        return number >= INT32_MIN && number <= INT32_MAX;
    case COLUMN_UINT32:
        *(uint32_t *)field = (uint32_t)number;
        return number >= 0 && number <= UINT32_MAX;
    case COLUMN_BOOL:
        *(bool *)field = number != 0;
        return number == 0 || number == 1;
    default:
        *(uint32_t *)field = (uint32_t)number - (column->type == COLUMN_INDEX);
        return number >= (column->optional ? 0 : 1) && number <= reader->rows_read[column->target];
    }
}

// The row starts as all zeros.
static void read_null(const struct schema_column *column, void *field) {
    if (column->type == COLUMN_COUNT) *(uint64_t *)field = NOT_MEASURED;
    if (column->type == COLUMN_TEXT) *(const char **)field = "";
    if (column->type == COLUMN_INDEX) *(uint32_t *)field = NO_PARENT;
}

// Returns the name of the first column whose value cannot be right, or NULL.
static const char *read_row(struct reader *reader, enum schema_table_id id, sqlite3_stmt *query,
                            union stored_row *row) {
    if (sqlite3_column_type(query, 0) != SQLITE_INTEGER ||
        sqlite3_column_int64(query, 0) != (int64_t)reader->rows_read[id] + 1) {
        return "id";
    }
    const struct schema_column *column = schema_tables[id].columns;
    for (int place = 1; column->name; column++, place++) {
        void *field = (char *)row + column->offset;
        int type = sqlite3_column_type(query, place);
        if (type == SQLITE_NULL && column_may_be_null(column)) {
            read_null(column, field);
        } else if (column->type == COLUMN_TEXT) {
            const char *text = (const char *)sqlite3_column_text(query, place);
            if (type != SQLITE_TEXT || !text) return column->name;
            *(const char **)field = text;
            reader->text_left -= sqlite3_column_bytes(query, place);
        } else if (type != SQLITE_INTEGER ||
                   !read_number(reader, column, sqlite3_column_int64(query, place), field)) {
            return column->name;
        }
    }
    return NULL;
}

static bool add_section(struct profile *profile, const struct section *stored) {
    struct section *section = profile_add_section(profile, stored->process, stored->name);
    section->start_ns = stored->start_ns;
    section->wall_ns = stored->wall_ns;
    return section->name == profile_text(profile, stored->name);
}

static enum warning_kind kind_of(const struct stored_warning *warning) {
    return *warning->kind ? warning_kind_named(warning->kind)
                          : first_warning_kind(warning->message);
}

// False when the row repeats an earlier one that must be unique.
static bool add_row(struct reader *reader, enum schema_table_id id, const union stored_row *row) {
    struct profile *profile = reader->profile;
    uint32_t index = reader->rows_read[id];
    switch (id) {
    case TABLE_RUN:
        profile_set_run(profile, &row->run);
        return index == 0;
    case TABLE_WARNINGS:
        profile_warn(profile, kind_of(&row->warning), "%s", row->warning.message);
        return true;
    case TABLE_FILES:
        g_ptr_array_add(reader->files, g_strdup(row->text));
        return true;
    case TABLE_FUNCTIONS:
        return profile_add_function(profile, &row->function) == index + 1;
    case TABLE_PROCESSES:
        profile_add_process(profile, &row->process);
        return true;
    case TABLE_THREADS:
        profile_add_thread(profile, row->thread.thread.process, row->thread.thread.tid,
                           row->thread.thread.name);
        g_array_append_val(reader->path_totals, row->thread.paths);
        return true;
    case TABLE_EDGES:
        g_array_append_val(profile_thread(profile, row->edge.owner)->edges, row->edge.edge);
        return true;
    case TABLE_VIAS:
        profile_set_via(profile, row->via.caller, row->via.callee, row->via.frames);
        return true;
    case TABLE_SECTIONS:
        return add_section(profile, &row->section);
    case TABLE_SECTION_EDGES:
        g_array_append_val(profile_section(profile, row->edge.owner)->edges, row->edge.edge);
        return true;
    case TABLE_PHASES:
        profile_add_phase(profile, row->phase);
        return true;
    case TABLE_TIMERS:
        return profile_add_timer(profile, row->timer.parent, row->timer.name, row->timer.count,
                                 row->timer.total_ns) == index;
    case TABLE_LINES:
        profile_add_line(profile, &row->line);
        return true;
    case TABLE_PATHS:
        g_array_append_val(reader->ranking, row->path);
        return true;
    default:
        return true;
    }
}

// Adds the rows that need more checks than read_row's, and returns what that does.
static const char *add_checked_row(struct profile *profile, enum schema_table_id id,
                                   const union stored_row *row) {
    const struct stored_lengths *lengths = &row->lengths;
    switch (id) {
    case TABLE_LENGTHS:
        return stored_lengths_add(profile_process(profile, lengths->owner)->lengths, lengths);
    case TABLE_SECTION_LENGTHS:
        return stored_lengths_add(profile_section(profile, lengths->owner)->lengths, lengths);
    case TABLE_SLOWEST:
        return stored_slow_call_add(profile, &row->slow);
    case TABLE_TIMELINE:
        return stored_timeline_add(profile, &row->call);
    default:
        return NULL;
    }
}

// With no `column`, asks about the table itself.
static bool file_has(const struct reader *reader, const char *table, const char *column) {
    return sqlite3_table_column_metadata(reader->database, "main", table, column, NULL, NULL, NULL,
                                         NULL, NULL) == SQLITE_OK;
}

static char *select_sql(const struct reader *reader, const struct schema_table *table,
                        uint32_t skipped, uint32_t limit) {
    GString *sql = g_string_new("SELECT id");
    for (const struct schema_column *column = table->columns; column->name; column++) {
        bool lacking = column->added && !file_has(reader, table->name, column->name);
        g_string_append_printf(sql, ", %s", lacking ? "NULL" : column->name);
    }
    g_string_append_printf(sql, " FROM %s NOT INDEXED", table->name);
    if (skipped > 0) g_string_append_printf(sql, " WHERE rowid > %u", skipped);
    g_string_append_printf(sql, " ORDER BY rowid LIMIT %u", limit);
    return g_string_free(sql, FALSE);
}

static bool read_table(struct reader *reader, enum schema_table_id id, uint32_t limit,
                       GError **error) {
    const char *name = schema_tables[id].name;
    if (schema_tables[id].added && !file_has(reader, name, NULL)) return true;
    if (!check_plain_table(reader, name, error)) return false;
    g_autofree char *sql = select_sql(reader, &schema_tables[id], reader->rows_read[id], limit);
    g_autoptr(sqlite3_stmt) query = NULL;
    int status = sqlite3_prepare_v2(reader->database, sql, -1, &query, NULL);
    while (query && (status = sqlite3_step(query)) == SQLITE_ROW) {
        union stored_row row;
        memset(&row, 0, sizeof row);
        uint32_t number = reader->rows_read[id] + 1;
        const char *bad_column = read_row(reader, id, query, &row);
        if (!bad_column) bad_column = add_checked_row(reader->profile, id, &row);
        if (bad_column) {
            return fail(error, "%s is damaged: row %u of '%s' has an impossible '%s'", reader->path,
                        number, name, bad_column);
        }
        if (reader->text_left < 0) {
            return fail_damaged(reader, "its texts add up to more than the file's size", error);
        }
        if (!add_row(reader, id, &row)) {
            return fail(error, "%s is damaged: row %u of '%s' repeats an earlier one", reader->path,
                        number, name);
        }
        reader->rows_read[id] = number;
    }
    return status == SQLITE_DONE || fail_in_sqlite(reader, error);
}

// Reads from the first to the last row of the wanted section, which were written together.
static bool read_one_sections_rows(struct reader *reader, enum schema_table_id id, GError **error) {
    const struct schema_table *table = &schema_tables[id];
    if (!reader->wanted.section || (table->added && !file_has(reader, table->name, NULL)))
        return true;
    if (!check_plain_table(reader, table->name, error)) return false;
    g_autofree char *sql = g_strdup_printf(
        "SELECT min(rowid) - 1, max(rowid) - min(rowid) + 1 FROM %s NOT INDEXED"
        " WHERE section = (SELECT id FROM sections NOT INDEXED WHERE name = ?1)",
        table->name);
    g_autofree char *name = text_make_valid(reader->wanted.section);
    g_autoptr(sqlite3_stmt) query = NULL;
    if (sqlite3_prepare_v2(reader->database, sql, -1, &query, NULL) ||
        sqlite3_bind_text(query, 1, name, -1, SQLITE_STATIC) || sqlite3_step(query) != SQLITE_ROW) {
        return fail_in_sqlite(reader, error);
    }
    reader->rows_read[id] = (uint32_t)sqlite3_column_int64(query, 0);
    return read_table(reader, id, (uint32_t)sqlite3_column_int64(query, 1), error);
}

static bool check_totals(const struct reader *reader, GError **error) {
    const struct profile *profile = reader->profile;
    g_autoptr(GError) cause = NULL;
    bool within = limits_check_totals(profile, 0, &cause);
    for (guint i = 0; within && i < profile->sections->len; i++) {
        within = limits_check_edges(profile_section(profile, i)->edges, &cause);
    }
    return within || fail_damaged(reader, cause->message, error);
}

// Both tables are stored with their longest first. One call more tells how long the rest may be.
static uint32_t row_limit(const struct reader *reader, enum schema_table_id id) {
    if (id == TABLE_TIMELINE) return reader->wanted.timeline_limit + 1;
    return id == TABLE_PATHS ? reader->wanted.path_limit : UINT32_MAX;
}

static bool read_profile(struct reader *reader, GError **error) {
    struct profile *profile = reader->profile;
    for (int id = 0; id < TABLE_COUNT; id++) {
        if (id == TABLE_PERCENTILES) continue;
        bool is_of_sections = id == TABLE_SECTION_EDGES || id == TABLE_SECTION_LENGTHS;
        bool read = is_of_sections && reader->wanted.one_section
                        ? read_one_sections_rows(reader, id, error)
                        : read_table(reader, id, row_limit(reader, id), error);
        if (!read) return false;
    }
    if (reader->rows_read[TABLE_RUN] == 0) return fail_damaged(reader, "'run' is empty", error);
    const struct path_weight *totals = (const struct path_weight *)reader->path_totals->data;
    if (reader->wanted.path_limit > 0 && !paths_restore(profile, reader->ranking, totals)) {
        return fail_damaged(reader, "its call paths contradict one another", error);
    }
    if (!check_totals(reader, error)) return false;
    for (guint i = 0; i < profile->threads->len; i++) {
        edges_combine(profile_thread(profile, i)->edges);
    }
    for (guint i = 0; i < profile->sections->len; i++) {
        edges_combine(profile_section(profile, i)->edges);
        lengths_array_combine(profile_section(profile, i)->lengths);
    }
    for (guint i = 0; i < profile->processes->len; i++) {
        lengths_array_combine(profile_process(profile, i)->lengths);
    }
    uint64_t least_ns = profile_shorten_timeline(profile, reader->wanted.timeline_limit);
    for (guint i = 0; i < profile->processes->len; i++) {
        struct process *process = profile_process(profile, i);
        // The rows that were not read may be any process's.
        if (process->timeline_least_ns)
            process->timeline_least_ns = MAX(process->timeline_least_ns, least_ns);
    }
    profile_settle_calls(profile);
    profile_combine_lines(profile);
    return true;
}

struct profile *store_read_part(const char *path, struct store_selection selection,
                                GError **error) {
    g_auto(Reader) reader = reader_for(path);
    reader.wanted = selection;
    if (!open_database(&reader, error) || !read_profile(&reader, error)) return NULL;
    return g_steal_pointer(&reader.profile);
}

struct profile *store_read(const char *path, uint32_t path_limit, GError **error) {
    struct store_selection all = {.path_limit = path_limit, .timeline_limit = TIMELINE_KEPT};
    return store_read_part(path, all, error);
}

GStrv store_read_files(const char *path, GError **error) {
    g_auto(Reader) reader = reader_for(path);
    if (!open_database(&reader, error) || !read_table(&reader, TABLE_FILES, UINT32_MAX, error)) {
        return NULL;
    }
    for (guint i = 0; i < reader.files->len; i++) {
        const char *name = reader.files->pdata[i];
        if (!*name || *name == '.' || strchr(name, '/')) {
            fail_damaged(&reader, "'files' names something that is not a file of its folder",
                         error);
            return NULL;
        }
    }
    g_ptr_array_add(reader.files, NULL);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&reader.files), FALSE);
}
