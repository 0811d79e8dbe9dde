// Writes a difference as CSV, with a row for every function, changed or not.
#include "report/compare/difference_report.h"
#include "report/formats/csv_measures.h"

#define FIRST_MEASURE_COLUMNS                                                                      \
    "ncalls_old,ncalls_new,ncalls_change,ccalls_old,ccalls_new,ccalls_change,tottime_old,tottime_" \
    "new,tottime_change,cumtime_old,cumtime_new,cumtime_change"
#define COLUMNS "func,status," FIRST_MEASURE_COLUMNS ",file,line,module,signature,note"
#define CALLER_COLUMNS                                                                        \
    "caller,callee,status," FIRST_MEASURE_COLUMNS                                             \
    ",caller_file,caller_line,caller_module,caller_signature,callee_file,callee_line,callee_" \
    "module,callee_signature,note"

// Those of a table of callers are the ones that callers.csv has too.
static struct measure_list list_measures(bool by_caller, enum measure_age age) {
    struct measure_list list = measures_in(IN_DIFF, age), kept = {0};
    for (size_t i = 0; i < list.count; i++) {
        if (!by_caller || measures[list.at[i]].places & IN_CALLERS)
            kept.at[kept.count++] = list.at[i];
    }
    return kept;
}

static void write_measures(struct csv_writer *csv, const struct change *change,
                           struct measure_list list) {
    for (const enum measure *each = list.at; each < list.at + list.count; each++) {
        uint64_t old = change->sides[OLD].of[*each], new = change->sides[NEW].of[*each];
        csv_amount(csv, *each, old);
        csv_amount(csv, *each, new);
        if (is_measured(old) && new < old) csv_minus(csv);
        csv_amount(csv, *each, change_size(change, *each));
    }
}

static void write_source(struct csv_writer *csv, const struct function *function) {
    csv_text(csv, function->file);
    csv_integer(csv, function->line);
    csv_text(csv, function->module);
    csv_text(csv, function->signature);
}

static const char *choose_note(const struct change *change) {
    if (change->sides[OLD].throttled || change->sides[NEW].throttled) return "throttled";
    return change->within_error ? "within sampling error" : "";
}

// As in callers.csv, calls that had no caller have an empty one.
static const struct function *find_caller(const struct difference_report *report,
                                          const struct change *change) {
    if (!report->by_caller) return NULL;
    if (change->caller_group == NO_GROUP)
        return profile_function(report->difference->profiles[NEW], NO_FUNCTION);
    return &difference_group(report->difference, change->caller_group)->function;
}

// `caller` is NULL in a table of functions.
static void write_change(struct csv_writer *csv, const struct change *change,
                         const struct function *caller) {
    if (caller) csv_text(csv, caller->func);
    csv_text(csv, change->function.func);
    csv_text(csv, change_status(change));
    write_measures(csv, change, list_measures(caller, MEASURES_FIRST));
    if (caller) write_source(csv, caller);
    write_source(csv, &change->function);
    csv_text(csv, choose_note(change));
    write_measures(csv, change, list_measures(caller, MEASURES_ADDED));
    csv_end_row(csv);
}

void difference_write_csv(FILE *out, const struct difference_report *report) {
    const GArray *rows = difference_report_rows(report);
    guint count = report->top ? MIN(rows->len, report->top) : rows->len;
    bool ascii = true;
    for (guint i = 0; i < count; i++) {
        const struct change *change = &g_array_index(rows, struct change, i);
        ascii &= change->function.ascii &&
                 (change->caller_group == NO_GROUP || find_caller(report, change)->ascii);
    }
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    struct measure_list added = list_measures(report->by_caller, MEASURES_ADDED);
    g_autofree char *columns =
        csv_columns_with(report->by_caller ? CALLER_COLUMNS : COLUMNS, &added, "_old,_new,_change");
    csv_header(&csv, columns, !ascii);
    for (guint i = 0; i < count; i++) {
        const struct change *change = &g_array_index(rows, struct change, i);
        write_change(&csv, change, find_caller(report, change));
    }
}
