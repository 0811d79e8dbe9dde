// Reads a baseline, and says what is wrong with one that cannot be used.
#include <errno.h>
#include <math.h>
#include <string.h>

#include "report/base/error.h"
#include "report/base/shell_word.h"
#include "report/bench/baseline.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool read_number(const json_t *object, const char *key, double most, double *number,
                        GError **error) {
    const json_t *value = json_object_get(object, key);
    *number = json_number_value(value);
    return (json_is_number(value) && *number >= 0 && *number <= most) ||
           fail(error, "\"%s\" must be a number from 0 to %.0f", key, most);
}

// Tools that know only one kind of number may write 10 as 10.0.
static bool read_count(const json_t *object, const char *key, uint32_t *count, GError **error) {
    double number = 0;
    if (!read_number(object, key, UINT32_MAX, &number, error)) return false;
    *count = (uint32_t)number;
    return number == floor(number) || fail(error, "\"%s\" must be a whole number", key);
}

static const json_t *member(const json_t *object, const char *key, json_type type, GError **error) {
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list", [JSON_STRING] = "a text"};
    const json_t *value = json_object_get(object, key);
    if (value && json_typeof(value) == type) return value;
    fail(error, "\"%s\" must be %s", key, kinds[type]);
    return NULL;
}

static bool read_statistics(const json_t *cell, struct statistics *statistics, GError **error) {
    const double most = BASELINE_MOST_SECONDS;
    return read_count(cell, "runs", &statistics->count, error) &&
           read_number(cell, "mean_s", most, &statistics->mean_s, error) &&
           read_number(cell, "overhead_s", most, &statistics->overhead_s, error) &&
           (statistics->count < 2 ||
            read_number(cell, "stddev_s", most, &statistics->deviation_s, error));
}

// `labels` is the set of the results' labels.
static bool read_cells(struct results *results, GHashTable *labels, struct result_row *row,
                       const json_t *cells, GError **error) {
    const char *label = NULL;
    json_t *cell = NULL;
    json_object_foreach((json_t *)cells, label, cell) {
        if (g_hash_table_add(labels, (char *)label))
            g_ptr_array_add(results->labels, g_strdup(label));
        if (results->labels->len > BASELINE_MOST_COLUMNS) {
            return fail(error, "there are more than %d columns", BASELINE_MOST_COLUMNS);
        }
        if (json_is_null(cell)) continue;
        if (!read_statistics(cell, &result_row_cell(row, label)->statistics, error)) {
            g_prefix_error(error, "cell \"%s\": ", label);
            return false;
        }
    }
    return true;
}

static GStrv read_setting(const json_t *object, GError **error) {
    const json_t *parameters = member(object, "parameters", JSON_OBJECT, error);
    if (!parameters) return NULL;
    g_auto(GStrv) setting = g_new0(char *, json_object_size(parameters) + 1);
    size_t count = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)parameters, name, value) {
        if (!member(parameters, name, JSON_STRING, error)) return NULL;
        setting[count++] = g_strconcat(name, "=", json_string_value(value), NULL);
    }
    return g_steal_pointer(&setting);
}

static bool read_row(struct results *results, GHashTable *labels, const json_t *object,
                     GError **error) {
    const json_t *workload = member(object, "workload", JSON_STRING, error);
    const json_t *command = workload ? member(object, "command", JSON_STRING, error) : NULL;
    const json_t *cells = command ? member(object, "cells", JSON_OBJECT, error) : NULL;
    g_auto(GStrv) setting = cells ? read_setting(object, error) : NULL;
    if (!setting) return false;
    struct result_row *row =
        results_add_row(results, json_string_value(workload), setting, json_string_value(command));
    if (!row) return fail(error, "an earlier row has the same workload and parameters");
    const json_t *failure = json_object_get(object, "failure");
    if (failure && !json_is_null(failure) && !member(object, "failure", JSON_STRING, error)) {
        return false;
    }
    row->failure = g_strdup(json_string_value(failure));
    return read_count(object, "runs", &row->runs, error) &&
           read_cells(results, labels, row, cells, error);
}

static bool read_rows(struct results *results, const json_t *document, GError **error) {
    const json_t *rows = member(document, "rows", JSON_ARRAY, error);
    if (!rows) return false;
    if (json_array_size(rows) > BASELINE_MOST_ROWS) {
        return fail(error, "there are more than %d rows", BASELINE_MOST_ROWS);
    }
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (read_row(results, labels, json_array_get(rows, i), error)) continue;
        g_prefix_error(error, "row %zu: ", i + 1);
        return false;
    }
    return true;
}

static bool read_conditions(struct results *results, const json_t *document, GError **error) {
    const json_t *machine = member(document, "machine", JSON_OBJECT, error);
    const json_t *within = machine ? member(document, "within", JSON_ARRAY, error) : NULL;
    if (!within) return false;
    for (int i = 0; i < MACHINE_FACTS; i++) {
        const json_t *fact = member(machine, machine_fact_names[i], JSON_STRING, error);
        if (!fact) return false;
        results->machine.facts[i] = g_strdup(json_string_value(fact));
    }
    results->within = g_new0(char *, json_array_size(within) + 1);
    for (size_t i = 0; i < json_array_size(within); i++) {
        results->within[i] = g_strdup(json_string_value(json_array_get(within, i)));
        if (!results->within[i]) return fail(error, "\"within\" must be a list of texts");
    }
    return true;
}

// An upper bound. `[],` takes three bytes in the file and over a hundred once it is parsed.
static size_t count_values(const char *bytes, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == ',' || bytes[i] == '[' || bytes[i] == '{';
    return count;
}

static json_t *parse_json(const char *bytes, size_t size, GError **error) {
    if (size > BASELINE_MOST_BYTES) {
        fail(error, "is larger than the %d MB that a baseline may have", BASELINE_MOST_BYTES >> 20);
        return NULL;
    }
    if (count_values(bytes, size) > BASELINE_MOST_VALUES) {
        fail(error, "is longer than the %d values that a baseline may have", BASELINE_MOST_VALUES);
        return NULL;
    }
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)) {
        fail(error, "is in UTF-16; save it as UTF-8");
        return NULL;
    }
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (size < mark || memcmp(bytes, BYTE_ORDER_MARK, mark) != 0) mark = 0;
    if (size == mark) {
        fail(error, "is empty");
        return NULL;
    }
    json_error_t cause;
    json_t *document = json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &cause);
    if (!document) fail(error, "is damaged: line %d is not JSON: %s", cause.line, cause.text);
    return document;
}

struct results *baseline_parse(const char *bytes, size_t size, GError **error) {
    g_autoptr(json_t) document = parse_json(bytes, size, error);
    if (!document) return NULL;
    if (g_strcmp0(json_string_value(json_object_get(document, "format")), BASELINE_FORMAT) != 0) {
        fail(error, "is not a baseline, as its \"format\" is not \"" BASELINE_FORMAT "\"");
        return NULL;
    }
    uint32_t version = 0;
    bool whole = read_count(document, "version", &version, error) &&
                 (version > 0 || fail(error, "there is no version 0"));
    if (whole && version > BASELINE_VERSION) {
        fail(error, "is from a newer callprof: it has version %u, and this one reads up to %d",
             version, BASELINE_VERSION);
        return NULL;
    }
    g_autoptr(Results) results = results_new();
    if (whole && read_conditions(results, document, error) && read_rows(results, document, error)) {
        return g_steal_pointer(&results);
    }
    g_prefix_error(error, "is damaged: ");
    return NULL;
}

// Stops once past the limit, as the file may be a pipe with no end. NULL, with errno, on failure.
static GString *read_bytes(const char *path) {
    FILE *in = fopen(path, "re");
    if (!in) return NULL;
    GString *bytes = g_string_new(NULL);
    char block[BUFSIZ];
    for (size_t size; bytes->len <= BASELINE_MOST_BYTES && (size = fread(block, 1, BUFSIZ, in));) {
        g_string_append_len(bytes, block, (gssize)size);
    }
    int cause = ferror(in) ? errno : 0;
    fclose(in);
    if (!cause) return bytes;
    g_string_free(bytes, TRUE);
    errno = cause;
    return NULL;
}

struct results *baseline_read(const char *path, GError **error) {
    g_autoptr(GString) bytes = read_bytes(path);
    if (!bytes && errno == ENOENT) {
        g_autofree char *word = shell_word(path);
        fail(error,
             "there is no baseline %s; to create it, run the same command with --save %s in "
             "place of --baseline",
             path, word);
        return NULL;
    }
    if (!bytes) {
        fail(error, "cannot read %s: %s", path, g_strerror(errno));
        return NULL;
    }
    struct results *results = baseline_parse(bytes->str, bytes->len, error);
    if (!results) g_prefix_error(error, "%s ", path);
    return results;
}
