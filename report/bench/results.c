// Holds the times of one build, and finds them by name.
#include "report/bench/results.h"

#include <stdlib.h>
#include <string.h>

#include "report/base/shell_word.h"
#include "report/model/profile.h"

static void cell_free(void *data) {
    struct result_cell *cell = data;
    g_array_unref(cell->times_s);
    g_free(cell);
}

static void row_free(void *data) {
    struct result_row *row = data;
    g_free(row->workload);
    g_strfreev(row->setting);
    g_free(row->name);
    g_free(row->key);
    g_free(row->command);
    g_free(row->failure);
    g_hash_table_unref(row->cells);
    g_free(row);
}

struct results *results_new(void) {
    struct results *results = g_new0(struct results, 1);
    results->labels = g_ptr_array_new_with_free_func(g_free);
    results->rows = g_ptr_array_new_with_free_func(row_free);
    results->rows_by_key = g_hash_table_new(g_str_hash, g_str_equal);
    return results;
}

void results_free(struct results *results) {
    if (!results) return;
    machine_clear(&results->machine);
    g_strfreev(results->within);
    g_ptr_array_unref(results->labels);
    g_hash_table_unref(results->rows_by_key);
    g_ptr_array_unref(results->rows);
    g_free(results);
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static char *key_of(const struct result_row *row) {
    g_auto(GStrv) sorted = g_strdupv(row->setting);
    qsort((void *)sorted, g_strv_length(sorted), sizeof *sorted, compare_texts);
    g_autofree char *workload = shell_word(row->workload);
    g_autofree char *setting = shell_words(sorted);
    return g_strconcat(workload, " ", setting, NULL);
}

static char *name_of(const struct result_row *row) {
    if (!row->setting[0]) return g_strdup(row->workload);
    g_autofree char *setting = g_strjoinv(" ", row->setting);
    if (g_str_equal(row->workload, UNNAMED_WORKLOAD)) return g_steal_pointer(&setting);
    return g_strconcat(row->workload, " ", setting, NULL);
}

struct result_row *results_add_row(struct results *results, const char *workload,
                                   char *const *setting, const char *command) {
    struct result_row *row = g_new0(struct result_row, 1);
    row->workload = text_make_valid(workload);
    row->setting = g_new0(char *, g_strv_length((char **)setting) + 1);
    for (size_t i = 0; setting[i]; i++) row->setting[i] = text_make_valid(setting[i]);
    row->name = name_of(row);
    row->key = key_of(row);
    row->command = text_make_valid(command);
    row->cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cell_free);
    if (results_counterpart(results, row)) {
        row_free(row);
        return NULL;
    }
    g_ptr_array_add(results->rows, row);
    g_hash_table_insert(results->rows_by_key, row->key, row);
    return row;
}

const struct result_row *results_counterpart(const struct results *results,
                                             const struct result_row *row) {
    return g_hash_table_lookup(results->rows_by_key, row->key);
}

bool results_have_label(const struct results *results, const char *label) {
    return g_ptr_array_find_with_equal_func(results->labels, label, g_str_equal, NULL);
}

guint results_count_failures(const struct results *results) {
    guint count = 0;
    for (guint i = 0; i < results->rows->len; i++)
        count += results_row(results, i)->failure != NULL;
    return count;
}

struct result_cell *result_row_cell(struct result_row *row, const char *label) {
    struct result_cell *cell = g_hash_table_lookup(row->cells, label);
    if (cell) return cell;
    cell = g_new0(struct result_cell, 1);
    cell->times_s = g_array_new(FALSE, FALSE, sizeof(double));
    g_hash_table_insert(row->cells, g_strdup(label), cell);
    return cell;
}

static const struct result_cell *find_cell(const struct result_row *row, const char *label) {
    return row && !row->failure ? g_hash_table_lookup(row->cells, label) : NULL;
}

const struct statistics *result_row_statistics(const struct result_row *row, const char *label) {
    static const struct statistics none;
    const struct result_cell *cell = find_cell(row, label);
    return cell ? &cell->statistics : &none;
}

const GArray *result_row_times(const struct result_row *row, const char *label) {
    const struct result_cell *cell = find_cell(row, label);
    return cell ? cell->times_s : NULL;
}

enum verdict result_row_judge(const struct result_row *row, const struct result_row *reference,
                              const char *label, struct thresholds thresholds) {
    if (row->failure) return VERDICT_FAILED;
    if (reference && reference->failure) return VERDICT_REFERENCE_FAILED;
    return statistics_compare(result_row_statistics(row, label),
                              result_row_statistics(reference, label), thresholds);
}
