// Fuzzes profile.db, by changing its rows and values as well as its bytes. Whatever is accepted
// must go through every format, merging and diff.
#include <string.h>

#include "report/store/schema.h"
#include "report/store/store.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/harness.h"

enum { LONGEST_MUTATED_TEXT = 2000 };

// An undamaged relative of the inputs, so that diff finds functions to match.
static const struct profile *original(void) {
    static struct profile *profile;
    g_autoptr(GError) error = NULL;
    if (!profile) profile = store_read(BUILD_FOLDER "/seeds/store/specimen.db", ALL_PATHS, &error);
    REQUIRE(profile, error);
    return profile;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GRand) choices = harness_choices(data, size);
    g_autofree char *path = harness_save("input.db", data, size);
    g_strfreev(store_read_files(path, NULL));
    g_autoptr(GError) error = NULL;
    uint32_t path_limit = below(choices, 4) ? ALL_PATHS : below(choices, 10);
    struct store_selection part = {path_limit, below(choices, 10), true, "step"};
    g_autoptr(Profile) profile = below(choices, 4) ? store_read(path, path_limit, &error)
                                                   : store_read_part(path, part, &error);
    if (!profile) {
        REQUIRE(error && strstr(error->message, path), error);
    } else if (g_rand_boolean(choices)) {
        exercise_formats(profile, choices);
    } else {
        exercise_pair(profile, original(), choices);
    }
    return 0;
}

// The SQL function mutated(text).
static void mutate_text(sqlite3_context *call, G_GNUC_UNUSED int count, sqlite3_value **values) {
    const char *before = (const char *)sqlite3_value_text(values[0]);
    char text[LONGEST_MUTATED_TEXT];
    g_strlcpy(text, before && *before ? before : "x", sizeof text);
    size_t size = LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text);
    sqlite3_result_text(call, text, (int)size, SQLITE_TRANSIENT);
}

// An SQL expression, in which @ stands for the column.
static char *choose_value(const struct schema_column *column, GRand *random) {
    static const char *const texts[] = {
        "mutated(@)", "mutated(@)", "mutated(@)", "''", "@ || @ || @ || @", "first",
    };
    static const char *const numbers[] = {"@ + 1", "@ - 1", "@ * 1000", "0", "id", "first"};
    static const char *const strays[] = {"NULL", "0.5", "'text'", "x'00ff'"};
    if (below(random, 30) == 0) return g_strdup(strays[below(random, G_N_ELEMENTS(strays))]);
    if (column->type == COLUMN_TEXT) return g_strdup(texts[below(random, G_N_ELEMENTS(texts))]);
    if (g_rand_boolean(random)) return g_strdup(numbers[below(random, G_N_ELEMENTS(numbers))]);
    return g_strdup_printf("%" G_GINT64_FORMAT, (int64_t)harness_edge_number(random));
}

static char *update_sql(const struct schema_table *table, const char *rows, GRand *random) {
    size_t count = 1;
    while (table->columns[count].name) count++;
    const struct schema_column *column = &table->columns[below(random, count)];
    g_autofree char *value = choose_value(column, random);
    GString *sql = g_string_new(NULL);
    g_string_printf(sql, "UPDATE %s SET @ = %s FROM (SELECT @ AS first FROM %s LIMIT 1) WHERE %s",
                    table->name, value, table->name, rows);
    g_string_replace(sql, "@", column->name, 0);
    return g_string_free(sql, FALSE);
}

static char *choose_statement(GRand *random) {
    const struct schema_table *table = &schema_tables[below(random, TABLE_COUNT)];
    const char *name = table->name;
    g_autofree char *some_id =
        g_strdup_printf("1 + %u %% (SELECT count(*) FROM %s)", g_rand_int(random), name);
    g_autofree char *rows = g_strconcat(below(random, 4) ? "id = " : "id >= ", some_id, NULL);
    switch (below(random, 10)) {
    case 0:
        return g_strdup_printf("DELETE FROM %s WHERE id >= %s", name, some_id);
    case 1:
        return g_strdup_printf(
            "CREATE TEMP TABLE copies AS SELECT * FROM %s WHERE %s; UPDATE copies SET id = NULL;"
            " INSERT INTO %s SELECT * FROM copies",
            name, rows, name);
    default:
        return update_sql(table, rows, random);
    }
}

// Returns the new size, or 0 if the file is too damaged for SQLite or has no room to grow.
static size_t mutate_rows(uint8_t *data, size_t size, size_t room, GRand *random) {
    g_autofree uint8_t *copy = memcpy(g_malloc0(room), data, size);
    g_autofree char *sql = choose_statement(random);
    g_autoptr(sqlite3) database = NULL;
    sqlite3_int64 new_size = 0;
    if (sqlite3_open(":memory:", &database) ||
        sqlite3_deserialize(database, "main", copy, (int64_t)size, (int64_t)room, 0) ||
        sqlite3_create_function(database, "mutated", 1, SQLITE_UTF8, NULL, mutate_text, NULL,
                                NULL) ||
        sqlite3_exec(database, sql, NULL, NULL, NULL) ||
        !sqlite3_serialize(database, "main", &new_size, SQLITE_SERIALIZE_NOCOPY)) {
        return 0;
    }
    memcpy(data, copy, new_size);
    return new_size;
}

// The mutation stays within a few bytes that are in use, so that the pages keep their places.
static void mutate_bytes(uint8_t *data, size_t size, GRand *random) {
    size_t at = below(random, size);
    while (at + 1 < size && data[at] == 0) at++;
    size_t length = MIN(size - at, 16);
    LLVMFuzzerMutate(data + at, length, length);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    if (size == 0 || below(random, 100) == 0) return LLVMFuzzerMutate(data, size, room);
    size_t new_size = below(random, 8) ? mutate_rows(data, size, room, random) : 0;
    if (new_size > 0) return new_size;
    mutate_bytes(data, size, random);
    return size;
}
