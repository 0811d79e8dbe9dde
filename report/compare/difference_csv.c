// Writes a difference as CSV, with a row for every function, changed or not.
#include "report/compare/difference_report.h"
#include "report/formats/csv_measures.h"

#define COLUMNS                                                                     \
    "func,status,ncalls_old,ncalls_new,ncalls_change,ccalls_old,ccalls_new,"        \
    "ccalls_change,tottime_old,tottime_new,tottime_change,cumtime_old,cumtime_new," \
    "cumtime_change,file,line,module,signature,note"

static void write_measures(struct csv_writer *csv, const struct change *change,
                           enum measure_age age) {
    struct measure_list list = measures_in(IN_DIFF, age);
    for (const enum measure *each = list.at; each < list.at + list.count; each++) {
        uint64_t old = change->sides[OLD].of[*each], new = change->sides[NEW].of[*each];
        csv_amount(csv, *each, old);
        csv_amount(csv, *each, new);
        if (is_measured(old) && new < old) csv_minus(csv);
        csv_amount(csv, *each, change_size(change, *each));
    }
}

static void write_change(struct csv_writer *csv, const struct change *change) {
    csv_text(csv, change->function.func);
    csv_text(csv, change_status(change));
    write_measures(csv, change, MEASURES_FIRST);
    csv_text(csv, change->function.file);
    csv_integer(csv, change->function.line);
    csv_text(csv, change->function.module);
    csv_text(csv, change->function.signature);
    csv_text(csv, change->sides[OLD].throttled || change->sides[NEW].throttled ? "throttled" : "");
    write_measures(csv, change, MEASURES_ADDED);
    csv_end_row(csv);
}

void difference_write_csv(FILE *out, const struct difference_report *report) {
    const struct difference *difference = report->difference;
    guint count = difference->changes->len;
    if (report->top) count = MIN(count, report->top);
    bool ascii = true;
    for (guint i = 0; i < count; i++) ascii &= difference_change(difference, i)->function.ascii;
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    struct measure_list added = measures_in(IN_DIFF, MEASURES_ADDED);
    g_autofree char *columns = csv_columns_with(COLUMNS, &added, "_old,_new,_change");
    csv_header(&csv, columns, !ascii);
    for (guint i = 0; i < count; i++) write_change(&csv, difference_change(difference, i));
}
