// Makes a baseline's JSON.
#include <math.h>
#include <string.h>

#include "report/bench/baseline.h"
#include "report/model/profile.h"

static json_t *seconds(double time_s) {
    return json_real(round(time_s * NS_PER_SECOND) / NS_PER_SECOND);
}

static json_t *cell_object(const struct statistics *statistics) {
    if (statistics->count == 0) return json_null();
    return json_pack("{sI so so so}", "runs", (json_int_t)statistics->count, "mean_s",
                     seconds(statistics->mean_s), "stddev_s",
                     statistics->count > 1 ? seconds(statistics->deviation_s) : json_null(),
                     "overhead_s", seconds(statistics->overhead_s));
}

json_t *baseline_row(const struct result_row *row, const GPtrArray *labels) {
    json_t *parameters = json_object();
    for (char **pair = row->setting; *pair; pair++) {
        size_t length = strcspn(*pair, "=");
        json_object_setn_new(parameters, *pair, length, json_string(*pair + length + 1));
    }
    json_t *cells = json_object();
    for (guint i = 0; i < labels->len; i++) {
        const char *label = labels->pdata[i];
        json_object_set_new(cells, label, cell_object(result_row_statistics(row, label)));
    }
    return json_pack("{ss so ss sI ss? so}", "workload", row->workload, "parameters", parameters,
                     "command", row->command, "runs", (json_int_t)row->runs, "failure",
                     row->failure, "cells", cells);
}

json_t *baseline_document(const struct results *results) {
    json_t *machine = json_object();
    for (int i = 0; i < MACHINE_FACTS; i++) {
        json_object_set_new(machine, machine_fact_names[i], json_string(results->machine.facts[i]));
    }
    json_t *within = json_array();
    for (char **func = results->within; *func; func++) {
        json_array_append_new(within, json_string(*func));
    }
    json_t *rows = json_array();
    for (guint i = 0; i < results->rows->len; i++) {
        json_array_append_new(rows, baseline_row(results_row(results, i), results->labels));
    }
    return json_pack("{ss si so so so}", "format", BASELINE_FORMAT, "version", BASELINE_VERSION,
                     "machine", machine, "within", within, "rows", rows);
}

void baseline_print(FILE *out, const json_t *document) {
    json_dumpf(document, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', out);
}
