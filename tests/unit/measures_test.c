// What follows from the tables of measures and clocks. The loops run over the table of measures, so
// a new row is tested as soon as it is written.
#include <jansson.h>

#include "report/compare/gate.h"
#include "report/exports/exports.h"
#include "report/formats/format.h"
#include "report/model/clocks.h"
#include "report/model/merge.h"
#include "report/store/schema.h"
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Rank `rank` calls `func` once. It has `amount` of one measure, and 1 of all others.
static void add_rank(struct profile *profile, int rank, const char *func, enum measure measure,
                     uint64_t amount) {
    uint32_t process = profile_add_process(profile, &(struct process){.pid = 1, .rank = rank});
    uint32_t id = profile_add_function(profile, &(struct function){func, func, .linkage = func});
#define AMOUNT(id, member, ...) .member = measure == MEASURE_##id ? amount : 1,
    struct edge edge = {.callee = id, EACH_MEASURE(AMOUNT)};
    edge.primitive_calls = edge.ccalls;
    edge.primitive_ns = edge.cumtime_ns;
    g_array_append_val(profile_add_thread(profile, process, 1, "thread")->edges, edge);
    g_array_append_val(profile_add_section(profile, process, func)->edges, edge);
}

// `whole` has 3 and 4 on its two ranks, and `partial` has 5 and `last`.
static struct profile *two_functions(enum measure measure, uint64_t last) {
    struct profile *profile = profile_new();
    add_rank(profile, 0, "partial", measure, 5);
    add_rank(profile, 0, "whole", measure, 3);
    g_autoptr(Profile) other = profile_new();
    add_rank(other, 1, "partial", measure, last);
    add_rank(other, 1, "whole", measure, 4);
    profile_merge(profile, other);
    return profile;
}

// `partial` has no amount. Where a sum passes over an unmeasured part, it lacks both of its parts.
static struct profile *partly_measured(enum measure measure) {
    struct profile *profile = two_functions(measure, NOT_MEASURED);
    struct edge *first = (struct edge *)profile_thread(profile, 0)->edges->data;
    if (measures[measure].sums_known) first->ncalls = NOT_MEASURED;
    return profile;
}

static const char *written(bool (*write)(FILE *, const struct report *, GError **),
                           const struct profile *profile, struct view view) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    ck_assert(write(out, &(struct report){.profile = profile, .view = view}, NULL));
    fclose(out);
    return keep(text);
}

static const char *cell_for(enum measure measure, int amount) {
    return keep(g_strdup_printf(measures[measure].is_time ? "0.%09d" : "%d", amount));
}

static int combined(enum measure measure, int one, int other) {
    return measures[measure].is_maximum ? MAX(one, other) : one + other;
}

static const char *column(enum measure measure, const char *suffix) {
    return keep(g_strconcat(measures[measure].name, suffix, NULL));
}

START_TEST(a_measure_is_stored_summed_sorted_and_compared) {
    const char *name = measures[_i].name;
    sample_save(two_functions(_i, 6), "old");
    sample_save(two_functions(_i, 9), "new");
    struct csv_table table =
        csv_table_parse(shell_ok("callprof report old --format csv --sort %s", name), ',');
    ck_assert_str_eq(csv_cell(table, 0, name), cell_for(_i, combined(_i, 5, 6)));
    ck_assert_str_eq(csv_cell(table, 1, name), cell_for(_i, combined(_i, 3, 4)));
    g_autofree char *sql =
        g_strdup_printf("SELECT round(%s * %s) FROM function_totals WHERE func = 'whole'", name,
                        measures[_i].is_time ? "1e9" : "1");
    ck_assert_uint_eq(query_number("old", sql), combined(_i, 3, 4));
    assert_contains(shell("callprof report old --sort nothing").err, name);

    struct outcome diff = shell("callprof diff old new --format csv --metric %s", name);
    ck_assert_int_eq(diff.status, measures[_i].places & IN_DIFF ? 0 : 2);
    if (diff.status != 0) return;
    ck_assert_str_eq(csv_cell(csv_table_parse(diff.out, ','), 0, column(_i, "_change")),
                     cell_for(_i, 3));
}

START_TEST(a_sum_with_an_unmeasured_part_is_empty_and_sorts_last) {
    g_autoptr(Profile) profile = partly_measured(_i);
    struct view view = {.sort = _i};
    struct csv_table table = csv_table_parse(written(csv_write, profile, view), ',');
    ck_assert_str_eq(csv_cell(table, 0, column(_i, "")), cell_for(_i, combined(_i, 3, 4)));
    ck_assert_str_eq(csv_cell(table, 1, column(_i, "")), "");

    json_auto_t *document = json_loads(written(json_write, profile, view), 0, NULL);
    json_t *functions = json_object_get(document, "functions");
    ck_assert(json_is_number(json_object_get(json_array_get(functions, 0), column(_i, ""))));
    ck_assert(json_is_null(json_object_get(json_array_get(functions, 1), column(_i, ""))));

    if (!(measures[_i].places & IN_RANKS)) return;
    view.by_rank = true;
    table = csv_table_parse(written(csv_write, profile, view), ',');
    ck_assert_str_eq(csv_cell(table, 0, column(_i, "_min")), cell_for(_i, 3));
    ck_assert_str_eq(csv_cell(table, 1, column(_i, "_min")), "");
    ck_assert_str_eq(csv_cell(table, 1, column(_i, "_mean")), "");
    ck_assert_str_eq(csv_cell(table, 1, "slowest_rank"), "");
}

START_TEST(a_gate_refuses_what_was_not_measured) {
    g_autoptr(Profile) old = partly_measured(_i);
    g_autoptr(Profile) new = two_functions(_i, 1000);
    g_autoptr(Difference) difference = difference_new(old, new, _i, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(gate_judge(difference, (struct gate_rule){0}, &error));
    assert_contains(error->message, measures[_i].sums_known ? "counted in one profile only"
                                                            : "the old profile did not measure");
}

START_TEST(sql_views_never_show_a_part_as_the_whole) {
    sample_save(two_functions(MEASURE_CCALLS, 6), "p");
    g_autoptr(sqlite3) database = NULL;
    ck_assert_int_eq(sqlite3_open("p/profile.db", &database), SQLITE_OK);
    const char *sql = "UPDATE edges SET ccalls = NULL, primitive_calls = NULL WHERE ccalls = 6";
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    ck_assert_uint_eq(query_number("p", "SELECT sum(ccalls) FROM function_totals"), 7);
    ck_assert_uint_eq(query_number("p", "SELECT sum(ccalls) FROM caller_totals"), 7);
}

START_TEST(a_clock_that_can_do_nothing_blanks_the_measures_with_needs) {
    g_autoptr(Profile) profile = two_functions(_i, 6);
    profile_blank_unmeasured(profile, clock_named(MIXED_CLOCKS)->abilities);
    const struct edge *last = (struct edge *)profile_thread(profile, 3)->edges->data;
    const struct edge *earlier = (struct edge *)profile_thread(profile, 2)->edges->data;
    ck_assert_uint_eq(edge_amount(last, _i), measures[_i].needs ? NOT_MEASURED : 4);
    ck_assert_uint_eq(edge_amount(earlier, _i), 6);
}

START_TEST(each_clock_is_found_by_its_option_and_from_its_records) {
    for (const struct clock *clock = clocks; clock->option; clock++) {
        ck_assert_ptr_eq(clock_for_option(clock->option), clock->hooks_only_count ? NULL : clock);
        ck_assert_ptr_eq(clock_in_record(clock->in_record), clock);
        ck_assert_uint_eq(clock_named(clock->name)->abilities, clock->abilities);
    }
    ck_assert_str_eq(clock_for_option("Monotonic")->name, "wall");
    ck_assert_ptr_null(clock_for_option(MIXED_CLOCKS));
}

SUITE(measures) {
    tcase_add_loop_test(tests, a_measure_is_stored_summed_sorted_and_compared, 0, MEASURES);
    tcase_add_loop_test(tests, a_sum_with_an_unmeasured_part_is_empty_and_sorts_last, 0, MEASURES);
    tcase_add_loop_test(tests, a_gate_refuses_what_was_not_measured, 0, MEASURES);
    tcase_add_test(tests, sql_views_never_show_a_part_as_the_whole);
    tcase_add_loop_test(tests, a_clock_that_can_do_nothing_blanks_the_measures_with_needs, 0,
                        MEASURES);
    tcase_add_test(tests, each_clock_is_found_by_its_option_and_from_its_records);
}
