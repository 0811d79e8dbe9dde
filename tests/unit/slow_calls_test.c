// Percentiles, the slowest calls and the timeline, in the model and in every output.
#include "report/model/merge.h"
#include "report/store/schema.h"
#include "report/store/store.h"
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/slow_profile.h"
#include "tests/support/suite.h"

static struct csv_table report_csv(const char *arguments) {
    return csv_table_parse(shell_ok("callprof report %s --format csv", arguments), ',');
}

static const char *cell_of(struct csv_table table, const char *func, const char *column) {
    return csv_cell(table, csv_function_row(table, func), column);
}

static const char *squeezed(const char *arguments) {
    return shell_ok("callprof report %s | tr -s ' '", arguments);
}

static int compare_times(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

START_TEST(percentiles_of_stored_and_merged_runs_are_near_the_exact_ones) {
    enum { CALLS = 1000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct profile *runs[] = {slow_profile_new(NO_RANK), slow_profile_new(NO_RANK)};
    uint64_t times[CALLS];
    for (int i = 0; i < CALLS; i++) {
        times[i] = (uint64_t)g_rand_int_range(random, 1000, 2000)
                   << g_rand_int_range(random, 0, 20);
        slow_profile_count(runs[times[i] % 3 == 0], "f", 1, times[i], 0);
    }
    sample_save(runs[0], "a");
    sample_save(runs[1], "b");
    qsort(times, CALLS, sizeof *times, compare_times);
    shell_ok("callprof report a b --format profile -o sum");
    struct csv_table table = csv_table_read("sum/profile.csv");
    for (enum measure each = MEASURE_P50; each < MEASURE_MAX; each++) {
        uint64_t rank = CALLS * measures[each].percentile / 100;
        double exact = (double)times[rank - 1];
        ck_assert_double_eq_tol((double)csv_nanoseconds(table, 0, measures[each].name), exact,
                                exact * 0.032);
    }
    ck_assert_uint_eq(csv_nanoseconds(table, 0, "max"), times[CALLS - 1]);
    ck_assert_uint_eq(query_number("sum", "SELECT round(p99 * 1e9) FROM function_totals"),
                      csv_nanoseconds(table, 0, "p99"));
}

START_TEST(lengths_are_sorted_by_and_a_sections_max_is_a_bound) {
    sample_save(slow_profile_with_stall(NO_RANK), "p");
    struct csv_table table = report_csv("p --sort p50");
    ck_assert_str_eq(csv_cell(table, 1, "func"), "parse");
    ck_assert_str_eq(cell_of(table, "lock", "p99"), "0.000000030");
    assert_contains(squeezed("p --sort p90"), " p90 p99 max function");
    assert_contains(squeezed("p"), " 20.0 us 52.0 ms handle ");
    assert_contains(squeezed("p --section step"), " 20.0 us <52.0 ms handle ");
    ck_assert_str_eq(cell_of(csv_table_read("p/profile-step.csv"), "handle", "max"), "0.052000000");
    assert_contains(shell_ok("callprof report p --section step --format json"),
                    "\"max_is_bound\": true");
}

START_TEST(a_function_that_also_ran_untimed_has_no_percentiles) {
    sample_save(slow_profile_with_stall(NO_RANK), "timed");
    struct profile *untimed = slow_profile_new(NO_RANK);
    slow_profile_count(untimed, "lock", 5, MS, 0);
    profile_process(untimed, 0)->has_lengths = false;
    g_array_set_size(profile_process(untimed, 0)->lengths, 0);
    sample_save(untimed, "untimed");
    struct csv_table table = report_csv("timed untimed");
    ck_assert_str_eq(cell_of(table, "lock", "max"), "");
    ck_assert_str_eq(cell_of(table, "handle", "max"), "0.052000000");
}

START_TEST(ranks_that_never_called_a_function_are_left_out_of_its_lengths) {
    for (int rank = 0; rank < 3; rank++) {
        struct profile *profile = slow_profile_new(rank);
        slow_profile_count(profile, rank == 0 ? "other" : "f", 1, (1 + rank) * MS, 0);
        sample_save(profile, keep(g_strdup_printf("r%d", rank)));
    }
    struct csv_table table = report_csv("r0 r1 r2 --by rank --sort max");
    ck_assert_uint_eq(csv_nanoseconds(table, 0, "max_min"), 2 * MS);
    ck_assert_uint_eq(csv_nanoseconds(table, 0, "max_mean"), 2500 * US);
    ck_assert_str_eq(csv_cell(table, 0, "slowest_rank"), "2");
}

START_TEST(slowest_csv_says_when_where_and_through_whom) {
    sample_save(slow_profile_with_stall(NO_RANK), "p");
    assert_contains(read_file("p/slowest.csv"),
                    "func,duration,start,pid,tid,section,worktime,blocked,preempted,stack,ending,id"
                    "\r\n\"main\",1.000000000,0.000000000,40,41,\"\",0.951000000,0.049000000,"
                    "0.000000000,\"main\",\"returned\",1\r\n\"handle\",0.052000000,0.100000000,40,"
                    "41,\"step\",0.003000000,0.049000000,0.000000000,\"main > handle\",");
    struct csv_table table = report_csv("p --slowest lock");
    ck_assert_int_eq(table.rows, 1);
    ck_assert_str_eq(csv_cell(table, 0, "stack"), "main > handle > look_up > lock");
}

// Without a timeline, the callees that each slow call names lead to the same place.
START_TEST(slowest_follows_a_stall_down_to_its_cause) {
    struct profile *profile = slow_profile_with_stall(NO_RANK);
    if (_i == 1) {
        g_array_set_size(profile->timeline, 0);
        ((struct slow_call *)profile_slowest_of(profile, 2).calls)->callees[0] =
            (struct callee_time){4, 50 * MS};
        ((struct slow_call *)profile_slowest_of(profile, 4).calls)->callees[0] =
            (struct callee_time){5, 49 * MS};
    }
    sample_save(profile, "p");
    assert_contains(squeezed("p --slowest handle"),
                    "1. 52.0 ms at 100 ms, in thread 41 (worker), section step\n"
                    " main > handle\n"
                    " It spent 49.0 ms in lock, mostly blocked.\n"
                    " total work blocked preempted function source\n"
                    " 52.0 ms 3.00 ms 49.0 ms 0 ns handle app\n"
                    " 50.0 ms 1.00 ms 49.0 ms 0 ns look_up app\n"
                    " 49.0 ms 0 ns 49.0 ms 0 ns lock app\n");
}

START_TEST(many_calls_of_one_callee_are_summed) {
    struct profile *profile = slow_profile_new(NO_RANK);
    slow_profile_keep(profile, "batch", (struct call){.duration_ns = 100 * MS});
    for (uint64_t i = 0; i < 3; i++) {
        struct call call = {.start_ns = 30 * MS * i, .duration_ns = (20 + i) * MS};
        slow_profile_keep(profile, "batch>item", call);
    }
    sample_save(profile, "p");
    const char *text = squeezed("p --slowest batch");
    assert_contains(text, "It spent 63.0 ms in item, mostly working.");
    assert_contains(text, "item, several calls app\n 22.0 ms 22.0 ms 0 ns 0 ns the longest\n");
}

START_TEST(hidden_functions_leave_every_list_of_calls) {
    sample_save(slow_profile_with_stall(NO_RANK), "p");
    shell_ok("callprof report p --hide look_up --format profile -o q");
    assert_lacks(read_file("q/slowest.csv"), "look_up");
    assert_contains(read_file("q/slowest.csv"), "\"main > handle > lock\"");
    assert_lacks(shell_ok("callprof report q --format trace"), "look_up");
    assert_contains(squeezed("q --slowest handle"), "It spent 49.0 ms in lock");
    ck_assert_uint_eq(query_number("q", "SELECT count(*) FROM lengths"), 4);
}

START_TEST(a_merge_keeps_the_longest_calls_and_says_which_it_dropped) {
    g_autoptr(Profile) sum = profile_new();
    for (uint64_t run = 0; run < 5; run++) {
        g_autoptr(Profile) profile = slow_profile_new(NO_RANK);
        slow_profile_keep(profile, "main", (struct call){.duration_ns = (900000 + run) * MS});
        struct call call = *profile_timeline_call(profile, 0);
        for (uint64_t i = 1; i < TIMELINE_KEPT / 2; i++) {
            call.start_ns = i * 50 * MS;
            call.duration_ns = MS + i * US;
            g_array_append_val(profile->timeline, call);
        }
        profile_merge(sum, profile);
    }
    ck_assert_uint_eq(sum->slowest->len, SLOWEST_KEPT);
    ck_assert_uint_eq(profile_slow_call(sum, SLOWEST_KEPT - 1)->call.duration_ns, 900001 * MS);
    ck_assert_uint_le(sum->timeline->len, TIMELINE_KEPT);
    uint64_t first_kept = (profile_timeline_least_ns(sum) - MS) / US + 1;
    ck_assert_uint_eq(sum->timeline->len, 5 * (1 + TIMELINE_KEPT / 2 - first_kept));
}

START_TEST(stored_profiles_share_a_merged_timeline_and_keep_their_longest_calls) {
    enum { RANKS = 8, SHARE = TIMELINE_KEPT / RANKS, CALLS = SHARE + 100 };
    for (int rank = 0; rank < RANKS; rank++) {
        struct profile *profile = slow_profile_new(rank);
        slow_profile_keep(profile, "main", (struct call){.duration_ns = 900000 * MS});
        struct call call = *profile_timeline_call(profile, 0);
        // The longest come last in time.
        for (uint64_t i = 1; i < CALLS; i++) {
            call.start_ns = i * 50 * MS;
            call.worktime_ns = call.duration_ns = MS + i * US;
            g_array_append_val(profile->timeline, call);
        }
        sample_save(profile, keep(g_strdup_printf("r%d", rank)));
    }
    shell_ok("callprof report r? --format profile -o sum");
    const char *kept = shell_ok(
        "sqlite3 sum/profile.db 'SELECT DISTINCT count(*), min(duration_ns), max(duration_ns),"
        " timeline_least_ns FROM timeline JOIN processes p ON p.id = process GROUP BY process'");
    ck_assert_str_eq(kept, "4096|1101000|900000000000|1100001\n");
}

START_TEST(the_shortest_of_very_many_slow_calls_keep_their_innermost_callers) {
    g_autoptr(Profile) profile = profile_new();
    const uint32_t callers[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    for (uint32_t id = 1; id <= WHOLE_STACKS_KEPT + 1; id++) {
        struct slow_call slow = {.call = {.function = id, .duration_ns = id == 7 ? US : MS},
                                 .callers = callers,
                                 .caller_count = G_N_ELEMENTS(callers)};
        profile_add_slow_call(profile, &slow);
    }
    profile_settle_calls(profile);
    const struct slow_call *shortest = profile_slowest_of(profile, 7).calls;
    ck_assert(shortest->callers_are_cut && !shortest[1].callers_are_cut);
    ck_assert_uint_eq(shortest->caller_count, CUT_STACK_CALLERS);
    ck_assert_mem_eq(shortest->callers, callers + 2, CUT_STACK_CALLERS * sizeof *callers);
}

START_TEST(a_trace_has_each_process_on_one_axis_and_in_its_own_track) {
    struct profile *late = slow_profile_with_stall(1);
    struct section *overlapping = profile_add_section(late, 0, "say \"hi\"");
    overlapping->start_ns = 150 * MS;
    overlapping->wall_ns = 20 * MS;
    sample_save(slow_profile_with_stall(0), "early");
    sample_save(late, "late");
    shell_ok("callprof report early late --format trace -o trace.json");
    const char *trace = read_file("trace.json");
    assert_contains(trace,
                    "\"lock\", \"pid\": 40, \"tid\": 41, \"cat\": \"call\", \"ts\": 102000.000,");
    assert_contains(trace,
                    "\"tid\": 41, \"cat\": \"call\", \"ts\": 109000.000, \"dur\": 49000.000,");
    assert_contains(trace, "calls shorter than 100 us were dropped");
    if (shell("command -v chromium && command -v chromedriver && /usr/bin/python3 -c 'import "
              "selenium' && ls \"$CALLPROF_TOOLS/share/speedscope/index.html\"")
            .status) {
        skip_test("chromium, chromium-driver, python3-selenium or speedscope");
    }
    const char *seen =
        shell_ok("/usr/bin/python3 -B \"$SOURCE/tests/readers/trace_viewer.py\" trace.json");
    assert_contains(
        seen, "(pid 40), worker (tid 41) | main;handle;look_up;lock | 102000.000 | 49000.000\n");
    assert_contains(seen,
                    "(pid 4194305), worker (tid 41) | main;handle;parse | 100000.000 | 1000.000\n");
    assert_contains(seen, "(pid 40), sections (tid 4194304) | step | 0.000 | 70000.000\n");
    assert_contains(seen, "sections (tid 4194305) | say \"hi\" | 0.000 | 20000.000\n");
}

// `f` takes `old_ns` in 100 calls, and then `new_ns` in two of them.
static const struct rise {
    uint64_t old_ns, new_ns;
    const char *options;
    int status;
    const char *said;
} rises[] = {
    {10 * US, 20 * US, "p99 --fail-above 50%", 1, "f (app): 9.98 us to 20.0 us"},
    {10 * US, 20 * US, "p50 --fail-above 0%", 0, "Passed"},
    {10 * US, 20 * US, "p99 --fail-above 120%", 0, "Passed"},
    {10230, 10760, "max --fail-above 5%", 1, "10.2 us to 10.8 us"},
    {10230, 10700, "p99 --fail-above 1%", 0, "width of a bucket"},
    {100, 400, "p99 --fail-above 1%", 2, "too short for a p99"},
    {100, 5 * US, "p99 --fail-above 100%", 1, "100 ns to "},
};

START_TEST(a_gate_on_lengths_counts_only_what_buckets_cannot_explain) {
    const struct rise *rise = &rises[_i];
    struct profile *old = slow_profile_new(NO_RANK), *new = slow_profile_new(NO_RANK);
    slow_profile_count(old, "f", 100, rise->old_ns, 0);
    slow_profile_count(new, "f", 98, rise->old_ns, 0);
    slow_profile_count(new, "f", 2, rise->new_ns, 0);
    sample_save(old, "old");
    sample_save(new, "new");
    struct outcome diff = shell("callprof diff old new --metric %s", rise->options);
    ck_assert_int_eq(diff.status, rise->status);
    assert_contains(diff.err, rise->said);
    struct csv_table table = csv_table_parse(shell_ok("callprof diff old new --format csv"), ',');
    ck_assert_uint_eq(csv_nanoseconds(table, 0, "max_change"), rise->new_ns - rise->old_ns);
}

START_TEST(a_gate_on_lengths_needs_calls_that_were_timed_and_returned) {
    sample_save(sample_profile(), "untimed");
    sample_save(slow_profile_with_stall(NO_RANK), "old");
    struct profile *hung = slow_profile_new(NO_RANK);
    slow_profile_count(hung, "main>handle", 100, 20 * US, 0);
    slow_profile_keep(hung, "main",
                      (struct call){.duration_ns = 1000 * MS, .ending = CALL_UNFINISHED});
    sample_save(hung, "hung");
    assert_contains(shell("callprof diff untimed old --metric p99 --fail-above 1%%").err,
                    "the old profile did not measure");
    struct outcome diff = shell("callprof diff old hung --metric max --fail-above 1%%");
    ck_assert_int_eq(diff.status, 2);
    assert_contains(diff.err, "no call of main returned");
}

static const char *const refusals[][2] = {
    {"old --slowest leaf", "did not keep any"},
    {"old --format trace", "has no timeline"},
    {"p --slowest handel", "did you mean handle"},
    {"p --slowest handle --section step", "cannot take --section"},
    {"p --slowest handle --sort max", "leave out"},
    {"p --slowest handle --format dot", "does not apply to --format dot"},
    {"p --slowest handle --hide handle", "has no slowest calls"},
    {"p --by thread --sort p99", "not for each thread"},
    {"p --callers lock --sort max", "not for each caller"},
    {"p --format trace --top 3", "--top does not apply"},
};

START_TEST(what_cannot_be_shown_is_refused_with_the_cause) {
    sample_save(sample_profile(), "old");
    sample_save(slow_profile_with_stall(NO_RANK), "p");
    struct outcome outcome = shell("callprof report %s", refusals[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i][1]);
}

static const char *const damages[][2] = {
    {"UPDATE lengths SET first_bucket = 752", "'lengths' has an impossible 'first_bucket'"},
    {"UPDATE lengths SET first_bucket = 751, counts = '1,1'", "impossible 'counts'"},
    {"UPDATE section_lengths SET counts = '1,-2'", "impossible 'counts'"},
    {"UPDATE lengths SET counts = '9223372036854775808'", "impossible 'counts'"},
    {"UPDATE slowest SET callers = '1,6'", "impossible 'callers'"},
    {"UPDATE slowest SET callee2 = 6", "impossible 'callee2'"},
    {"UPDATE slowest SET ending = 3", "impossible 'ending'"},
    {"UPDATE timeline SET ending = 3", "impossible 'ending'"},
    {"UPDATE timeline SET duration_ns = -1", "impossible 'duration_ns'"},
};

START_TEST(damaged_calls_are_refused_with_their_column) {
    sample_save(slow_profile_with_stall(NO_RANK), "p");
    g_autoptr(sqlite3) database = NULL;
    ck_assert_int_eq(sqlite3_open("p/profile.db", &database), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(database, damages[_i][0], NULL, NULL, NULL), SQLITE_OK);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(store_read("p/profile.db", 0, &error));
    assert_contains(error->message, damages[_i][1]);
}

SUITE(slow_calls) {
    tcase_add_loop_test(tests, percentiles_of_stored_and_merged_runs_are_near_the_exact_ones, 0, 3);
    tcase_add_test(tests, lengths_are_sorted_by_and_a_sections_max_is_a_bound);
    tcase_add_test(tests, a_function_that_also_ran_untimed_has_no_percentiles);
    tcase_add_test(tests, ranks_that_never_called_a_function_are_left_out_of_its_lengths);
    tcase_add_test(tests, slowest_csv_says_when_where_and_through_whom);
    tcase_add_loop_test(tests, slowest_follows_a_stall_down_to_its_cause, 0, 2);
    tcase_add_test(tests, many_calls_of_one_callee_are_summed);
    tcase_add_loop_test(tests, a_gate_on_lengths_counts_only_what_buckets_cannot_explain, 0,
                        G_N_ELEMENTS(rises));
    tcase_add_test(tests, a_gate_on_lengths_needs_calls_that_were_timed_and_returned);
    tcase_add_test(tests, hidden_functions_leave_every_list_of_calls);
    tcase_add_test(tests, a_merge_keeps_the_longest_calls_and_says_which_it_dropped);
    tcase_add_test(tests, stored_profiles_share_a_merged_timeline_and_keep_their_longest_calls);
    tcase_add_test(tests, the_shortest_of_very_many_slow_calls_keep_their_innermost_callers);
    tcase_add_test(tests, a_trace_has_each_process_on_one_axis_and_in_its_own_track);
    tcase_add_loop_test(tests, what_cannot_be_shown_is_refused_with_the_cause, 0,
                        G_N_ELEMENTS(refusals));
    tcase_add_loop_test(tests, damaged_calls_are_refused_with_their_column, 0,
                        G_N_ELEMENTS(damages));
}
