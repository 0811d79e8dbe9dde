// Writes a benchmark as CSV, with a line for each cell.
#include <math.h>
#include <string.h>

#include "report/base/csv_writer.h"
#include "report/bench/outputs.h"
#include "report/bench/sweep.h"
#include "report/model/profile.h"

static uint64_t nanoseconds(double time_s) {
    return (uint64_t)llround(time_s * NS_PER_SECOND);
}

// A time that was not measured is left empty, as any number would be taken for one.
static void write_seconds(struct csv_writer *csv, bool known, double time_s) {
    if (known) {
        csv_seconds(csv, nanoseconds(time_s));
    } else {
        csv_text(csv, "");
    }
}

static void write_statistics(struct csv_writer *csv, const struct statistics *statistics) {
    csv_integer(csv, statistics->count);
    write_seconds(csv, statistics->count > 0, statistics->mean_s);
    write_seconds(csv, statistics->count > 1, statistics->deviation_s);
    write_seconds(csv, statistics->count > 0, statistics->overhead_s);
}

// A count of workers belongs on a chart's axis, so it stays a number. `007` does not.
static void write_value(struct csv_writer *csv, const char *value) {
    guint64 number = 0;
    bool is_plain = (*value != '0' || !value[1]) &&
                    g_ascii_string_to_unsigned(value, 10, 0, UINT32_MAX, &number, NULL);
    if (is_plain) {
        csv_integer(csv, number);
    } else {
        csv_text(csv, value);
    }
}

static void write_percent(struct csv_writer *csv, bool known, double fraction) {
    if (!known) {
        csv_empty(csv);
        return;
    }
    uint64_t thousandths = (uint64_t)llround(fmin(fabs(fraction), 1e10) * 100 * 1000);
    if (fraction < 0 && thousandths > 0) csv_minus(csv);
    csv_ratio(csv, thousandths, 1000);
}

static void write_finding(struct csv_writer *csv, const struct finding *finding) {
    write_percent(csv, finding->has_interval, finding->change);
    write_percent(csv, finding->has_interval, finding->low);
    write_percent(csv, finding->has_interval, finding->high);
    if (finding->runs_to_settle > 0) {
        csv_integer(csv, finding->runs_to_settle);
    } else {
        csv_empty(csv);
    }
}

static void write_line(struct csv_writer *csv, const struct bench_report *report,
                       const struct result_row *row, const char *label) {
    const struct result_row *reference = bench_report_reference(report, row);
    struct finding finding = bench_report_finding(report, row, label);
    csv_text(csv, row->workload);
    csv_text(csv, label);
    write_statistics(csv, result_row_statistics(row, label));
    write_statistics(csv, result_row_statistics(reference, label));
    csv_text(csv, report->reference ? verdict_key(finding.verdict) : "");
    const char *failure = row->failure || !reference ? row->failure : reference->failure;
    csv_text(csv, failure ? failure : "");
    csv_text(csv, row->command);
    for (char **pair = row->setting; *pair; pair++) write_value(csv, strchr(*pair, '=') + 1);
    write_finding(csv, &finding);
    csv_end_row(csv);
}

static bool is_ascii(const struct results *results) {
    bool ascii = true;
    for (guint i = 0; i < results->labels->len; i++)
        ascii &= g_str_is_ascii(results->labels->pdata[i]);
    for (guint i = 0; i < results->rows->len; i++) {
        const struct result_row *row = results_row(results, i);
        ascii &= g_str_is_ascii(row->name) && g_str_is_ascii(row->command) &&
                 (!row->failure || g_str_is_ascii(row->failure));
    }
    return ascii;
}

void bench_report_write_csv(FILE *out, const struct bench_report *report) {
    const struct results *results = report->results;
    g_autoptr(GString) columns = g_string_new(
        "workload,column,runs,mean_s,stddev_s,overhead_s,reference_runs,reference_mean_s,"
        "reference_stddev_s,reference_overhead_s,verdict,failure,command");
    for (guint i = 0; i < report->sweep->len; i++) {
        g_string_append_printf(columns, ",parameter_%s",
                               g_array_index(report->sweep, struct parameter, i).name);
    }
    g_string_append(columns,
                    ",change_percent,change_low_percent,change_high_percent,runs_to_settle");
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    bool ascii = is_ascii(results) && (!report->reference || is_ascii(report->reference));
    csv_header(&csv, columns->str, !ascii);
    for (guint row = 0; row < results->rows->len; row++) {
        for (guint column = 0; column < results->labels->len; column++) {
            write_line(&csv, report, results_row(results, row), results->labels->pdata[column]);
        }
    }
}
