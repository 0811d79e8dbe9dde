// Fuzzes the baseline of `callprof bench`. Whatever is accepted must be saved and read again, and
// go through the comparison in every format.
#include <string.h>

#include "report/bench/baseline.h"
#include "report/bench/baseline_fit.h"
#include "report/bench/outputs.h"
#include "report/bench/plan.h"
#include "tests/fuzz/harness.h"

// The benchmark that the seed was saved from, as if it had just been measured again.
static const struct plan *measured(void) {
    static struct plan *plan;
    if (plan) return plan;
    struct plan_request request = {.command = (char *[]){"./specimen", "{ending}", NULL},
                                   .parameters = (char *[]){"ending=return,exit", NULL},
                                   .watches = (char *[]){"step", "compare", NULL}};
    g_autoptr(GError) error = NULL;
    plan = plan_new(&request, &error);
    REQUIRE(plan, error);
    for (guint i = 0; i < plan->results->rows->len; i++) {
        struct result_row *row = results_row(plan->results, i);
        for (row->runs = 0; row->runs < 3; row->runs++) {
            for (guint j = 0; j < plan->results->labels->len; j++) {
                struct result_cell *cell = result_row_cell(row, plan->results->labels->pdata[j]);
                double time_s = 0.5 + 0.001 * row->runs;
                statistics_add(&cell->statistics, time_s, 0);
                g_array_append_val(cell->times_s, time_s);
            }
        }
    }
    return plan;
}

static void save_and_read(const struct results *baseline) {
    g_autoptr(json_t) document = baseline_document(baseline);
    g_autofree char *text = json_dumps(document, 0);
    REQUIRE(text, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) again = baseline_parse(text, strlen(text), &error);
    REQUIRE(again && again->rows->len == baseline->rows->len, error);
}

static void compare(const struct results *baseline) {
    static bench_report_writer *const writers[] = {
        bench_report_write_text, bench_report_write_csv, bench_report_write_markdown,
        bench_report_write_html, bench_report_write_json};
    const struct plan *plan = measured();
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!baseline_check_fit(baseline, "baseline", plan->results, warnings, NULL)) return;
    struct bench_report report = {.results = plan->results,
                                  .reference = baseline,
                                  .from_baseline = true,
                                  .sweep = plan->sweep,
                                  .thresholds = {.sigma = 3, .min_change = 0.02},
                                  .warnings = warnings};
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) writers[i](harness_sink(), &report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) baseline = baseline_parse((const char *)data, size, &error);
    REQUIRE(!baseline != !error, error);
    if (!baseline) return 0;
    save_and_read(baseline);
    compare(baseline);
    return 0;
}

static json_t *choose_value(const json_t *before, GRand *random) {
    if (below(random, 20) == 0) return g_rand_boolean(random) ? json_null() : json_array();
    if (json_is_string(before)) {
        char text[500];
        g_strlcpy(text, json_string_value(before), sizeof text - 1);
        size_t size = LLVMFuzzerMutate((uint8_t *)text, strlen(text) + 1, sizeof text);
        g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, size));
        return json_string(valid);
    }
    static const double scales[] = {1, 1, 1e-3, 1e-9, 1e-320};
    return json_real((double)harness_edge_number(random) *
                     scales[below(random, G_N_ELEMENTS(scales))]);
}

// Goes down a random branch, and changes the value at its end.
static void mutate_tree(json_t *node, GRand *random) {
    if (json_array_size(node) > 0) {
        mutate_tree(json_array_get(node, below(random, json_array_size(node))), random);
    }
    if (json_object_size(node) == 0) return;
    void *member = json_object_iter(node);
    for (size_t skip = below(random, json_object_size(node)); skip > 0; skip--) {
        member = json_object_iter_next(node, member);
    }
    json_t *value = json_object_iter_value(member);
    if (json_array_size(value) > 0 || json_object_size(value) > 0) {
        mutate_tree(value, random);
    } else {
        json_object_iter_set_new(node, member, choose_value(value, random));
    }
}

// Few changes to bytes leave valid JSON, so half the changes are to values.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(json_t) document = json_loadb((const char *)data, size, 0, NULL);
    if (!document || g_rand_boolean(random)) return LLVMFuzzerMutate(data, size, room);
    json_t *rows = json_object_get(document, "rows");
    mutate_tree(rows && below(random, 4) ? rows : document, random);
    size_t needed = json_dumpb(document, (char *)data, room, JSON_COMPACT);
    return MIN(needed, room);
}
