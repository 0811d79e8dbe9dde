// Writes a difference as CSV, with a row for every function, changed or not.
#include "report/base/csv_writer.h"
#include "report/compare/difference_report.h"

#define COLUMNS                                                                     \
    "func,status,ncalls_old,ncalls_new,ncalls_change,ccalls_old,ccalls_new,"        \
    "ccalls_change,tottime_old,tottime_new,tottime_change,cumtime_old,cumtime_new," \
    "cumtime_change,file,line,module,signature,note"

static void write_metric(struct csv_writer *csv, const struct change *change, enum metric metric) {
    void (*write_number)(struct csv_writer *, uint64_t) =
        metric_is_time(metric) ? csv_seconds : csv_integer;
    write_number(csv, change->sides[OLD].of[metric]);
    write_number(csv, change->sides[NEW].of[metric]);
    if (change->sides[NEW].of[metric] < change->sides[OLD].of[metric]) csv_minus(csv);
    write_number(csv, change_size(change, metric));
}

static void write_change(struct csv_writer *csv, const struct change *change) {
    csv_text(csv, change->function.func);
    csv_text(csv, change_status(change));
    for (enum metric metric = 0; metric < METRICS; metric++) write_metric(csv, change, metric);
    csv_text(csv, change->function.file);
    csv_integer(csv, change->function.line);
    csv_text(csv, change->function.module);
    csv_text(csv, change->function.signature);
    csv_text(csv, change->sides[OLD].throttled || change->sides[NEW].throttled ? "throttled" : "");
    csv_end_row(csv);
}

void difference_write_csv(FILE *out, const struct difference_report *report) {
    const struct difference *difference = report->difference;
    guint count = difference->changes->len;
    if (report->top) count = MIN(count, report->top);
    bool ascii = true;
    for (guint i = 0; i < count; i++) ascii &= difference_change(difference, i)->function.ascii;
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    csv_header(&csv, COLUMNS, !ascii);
    for (guint i = 0; i < count; i++) write_change(&csv, difference_change(difference, i));
}
