// The times of `callprof run --fast`. The programs count their work in processor time, so it holds
// on a busy machine, though there some samples may be lost.
#include <math.h>
#include <unistd.h>

#include "report/sampling/events.h"
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

#define NO_HOOKS "-fno-instrument-functions"

static const struct build {
    int variant;
    const char *flags;
} hooked[] = {{GCC_O0, ""}, {GCC_O2, ""}, {CLANG_O2, ""}, {GCC_AFTER_INLINING, ""}},
  plain[] = {{GCC_O2, NO_HOOKS}, {GCC_O0, NO_HOOKS}, {GCC_O2, NO_HOOKS " -static -DSTATIC"}};

// Returns whether samples show the kernel.
static bool need_perf_events(void) {
    struct events *events = events_open(false, NULL);
    if (!events) skip_test("the right to open perf events");
    bool sees_kernel = events->sees_kernel;
    events_close(events);
    return sees_kernel;
}

static long period_ns;  // of the program that was built last

static void build(struct build chosen) {
    need_perf_events();
    struct events *events = events_open(!strstr(chosen.flags, NO_HOOKS), NULL);
    period_ns = (long)events->period_ns;
    events_close(events);
    variant_build(chosen.variant, "sampled/stacks.c", chosen.flags, "app");
}

static void play(struct build chosen, const char *name) {
    build(chosen);
    shell_ok("callprof run -q --fast -o prof -- ./app %s", name);
}

static const char *cell_in(const char *file, const char *func, const char *column) {
    struct csv_table table = csv_table_read(file);
    return csv_cell(table, csv_function_row(table, func), column);
}

static const char *cell(const char *func, const char *column) {
    return cell_in("prof/profile.csv", func, column);
}

static double ms_in(const char *file, const char *func, const char *column) {
    const char *text = cell_in(file, func, column);
    ck_assert_msg(*text, "%s of %s is empty", column, func);
    return 1000 * g_ascii_strtod(text, NULL);
}

static double ms(const char *func, const char *column) {
    return ms_in("prof/profile.csv", func, column);
}

// For a sum that may equal another figure, which fractions would miss by rounding.
static long ns(const char *func, const char *column) {
    return lround(1e6 * ms(func, column));
}

// What the host of a virtual machine has taken from its processors since they started.
static double stolen_ms(void) {
    double ticks = g_ascii_strtod(shell_ok("awk '$1 == \"cpu\" {print $9}' /proc/stat"), NULL);
    return 1000 * ticks / (double)sysconf(_SC_CLK_TCK);
}

static void assert_between(double found_ms, double least_ms, double most_ms) {
    double lost_ms =
        (double)period_ns / 1e6 * (double)query_number("prof", "SELECT lost_samples FROM run");
    ck_assert_msg(found_ms > least_ms - lost_ms && found_ms < most_ms,
                  "%.1f ms is not between %.0f and %.0f, with %.0f lost", found_ms, least_ms,
                  most_ms, lost_ms);
}

// Time that no sample stands for holds the stolen time too, which the program's clock leaves out.
static void assert_about_with_stolen(double found_ms, double expected_ms, double stolen) {
    assert_between(found_ms, 0.7 * expected_ms, 1.3 * expected_ms + stolen);
}

static void assert_about(double found_ms, double expected_ms) {
    assert_about_with_stolen(found_ms, expected_ms, 0);
}

static double all_work_ms(void) {
    return (double)query_number("prof", "SELECT sum(worktime_ns) FROM edges") / 1e6;
}

static const char *folded(void) {
    return shell_ok("callprof report prof --format folded");
}

START_TEST(a_program_with_no_hooks_gets_times_and_callers_but_no_counts) {
    play(plain[_i], "stages");
    assert_about(ms("light", "worktime"), 50);
    assert_about(ms("heavy", "worktime"), 150);
    ck_assert_str_eq(cell("heavy", "ncalls"), "");
    ck_assert_int_ge(ns("stages", "cumtime"), ns("light", "cumtime") + ns("heavy", "tottime"));
    assert_contains(folded(), "\nmain;stages;light ");
    ck_assert_uint_lt(query_number("prof", "SELECT 20 * cut_stacks / samples FROM run"), 1);
}

START_TEST(a_stripped_program_has_a_row_for_each_function) {
    build(plain[_i]);
    const char *heavy = keep(g_strconcat(
        "app+0x", shell_ok("nm app | sed -n 's/^0*\\(.*\\) t heavy$/\\1/p' | tr -d '\\n'"), NULL));
    shell_ok("strip app && callprof run -q --fast -o prof -- ./app stages");
    assert_about(ms(heavy, "worktime"), 150);
}

START_TEST(a_few_samples_in_a_stripped_file_give_no_warning) {
    const char *warnings = "SELECT count(*) FROM warnings WHERE kind = 'missing_symbols'";
    build(plain[0]);
    shell_ok("strip app && callprof run -q --fast -o long -- ./app heavy");
    ck_assert_uint_eq(query_number("long", warnings), 1);
    // On a busy machine, waiting for a processor can make it a longer run.
    for (int tries = 0; tries < 20; tries++) {
        shell_ok("rm -rf prof && callprof run -q --fast -o prof -- ./app moment");
        if (query_number("prof", "SELECT sum(tottime) < 0.005 FROM function_totals"))
            ck_assert_uint_eq(query_number("prof", warnings), 0);
    }
}

START_TEST(counts_and_times_share_one_row) {
    play(hooked[_i], "stages");
    assert_about(ms("heavy", "worktime"), 150);
    ck_assert_str_eq(cell("heavy", "ncalls"), "1");
    ck_assert_str_eq(cell("brief", "ncalls"), "3");
    ck_assert_double_lt(ms("brief", "worktime"), 2);
    ck_assert_str_eq(cell("main", "ncalls"), "1");
    ck_assert_str_eq(query_text("prof", "SELECT count(*) FROM threads"), "1");
}

START_TEST(the_period_depends_on_whether_the_program_has_hooks) {
    play(_i ? hooked[0] : plain[0], "stages");
    ck_assert_int_gt(ns("heavy", "worktime"), 0);
    ck_assert_int_eq(ns("heavy", "worktime") % period_ns, 0);
}

START_TEST(time_counts_once_under_recursion) {
    play(hooked[_i], "recursion");
    double total_ms = ms("heavy", "cumtime");
    ck_assert_double_eq_tol(ms("even", "cumtime"), total_ms, total_ms / 4);
    struct csv_table edges = csv_table_read("prof/callers.csv");
    double edge_ms = (double)csv_nanoseconds(edges, csv_edge_row(edges, "odd", "even"), "cumtime");
    ck_assert_double_eq_tol(edge_ms / 1e6, total_ms, total_ms / 4);
    assert_contains(folded(), "even;odd;even;odd;even;odd;even;odd;even;odd;even;heavy ");
}

START_TEST(a_stack_that_is_too_deep_hangs_under_a_marked_row) {
    play(plain[0], "too_deep");
    assert_about(ms("heavy", "worktime"), 150);
    ck_assert_double_ge(ms("[cut stack]", "cumtime"), ms("heavy", "worktime"));
    ck_assert_uint_gt(query_number("prof", "SELECT 10 * cut_stacks / samples FROM run"), 7);
}

START_TEST(stacks_lead_through_a_signal_handler) {
    play(plain[_i], "interrupted");
    ck_assert_double_ge(ms("interrupted", "cumtime"), ms("heavy", "cumtime"));
    assert_about(ms("heavy", "worktime"), 150);
}

START_TEST(stacks_lead_out_of_the_vdso_and_the_plt) {
    play(plain[0], "reads_the_clock");
    ck_assert_uint_lt(query_number("prof", "SELECT 20 * cut_stacks / samples FROM run"), 1);
    ck_assert_double_gt(ms("reads_the_clock", "cumtime"), 2 * ms("reads_the_clock", "tottime"));
}

START_TEST(libraries_keep_their_names_when_deleted_and_replaced) {
    variant_build(GCC_O2, "sampled/stacks.c", NO_HOOKS " -shared -fPIC", "one.so");
    shell_ok("cp one.so two.so");
    play(plain[0], "plugins");
    ck_assert_str_eq(query_text("prof",
                                "SELECT module FROM function_totals WHERE func = 'heavy_in_library'"
                                " AND worktime BETWEEN 0.02 AND 0.13 ORDER BY 1"),
                     "one.so\ntwo.so");
}

START_TEST(an_inlined_function_has_time_of_its_own_only_if_it_has_counts) {
    play(hooked[_i], "inlines");
    bool has_hooks = hooked[_i].variant != GCC_AFTER_INLINING;
    assert_about(ms("inlines", "worktime"), has_hooks ? 50 : 150);
    if (has_hooks) assert_about(ms("inlined", "worktime"), 100);
    if (has_hooks) ck_assert_str_eq(cell("inlined", "ncalls"), "1");
}

START_TEST(samples_inside_the_hooks_are_left_out) {
    play(hooked[_i], "tiny_calls");
    ck_assert_uint_gt(query_number("prof", "SELECT dropped_samples FROM run"), 10);
    ck_assert_str_eq(query_text("prof",
                                "SELECT func FROM function_totals WHERE module LIKE 'libcallprof%'"
                                " OR func GLOB '__callprof_*' OR func = '__return__'"),
                     "");
}

START_TEST(samples_inside_the_stubs_of_a_stripped_program_are_left_out) {
    build((struct build){GCC_AFTER_INLINING, ""});
    shell_ok("strip -o stripped app && callprof run -q --fast -o prof -- ./stripped tiny_calls");
    ck_assert_uint_gt(query_number("prof", "SELECT dropped_samples FROM run"), 10);
    g_autofree char *symbols =
        g_strdup(shell_ok("nm app | grep -E ' (__callprof_enter|__callprof_count|__return__)$'"));
    g_auto(GStrv) stubs = g_strsplit(g_strchomp(symbols), "\n", 0);
    ck_assert_uint_eq(g_strv_length(stubs), 3);
    for (char **stub = stubs; *stub; stub++) {
        g_autofree char *rows = g_strdup_printf(
            "SELECT count(*) FROM functions WHERE module = 'stripped' AND address = %ld",
            strtol(*stub, NULL, 16));
        ck_assert_uint_eq(query_number("prof", rows), 0);
    }
}

START_TEST(self_time_goes_to_its_line) {
    play(plain[0], "heavy");
    struct csv_table lines = csv_table_read("prof/lines.csv");
    ck_assert_str_eq(csv_cell(lines, 0, "func"), "heavy");
    assert_contains(
        shell_ok("sed -n %sp '%s'", csv_cell(lines, 0, "line"), csv_cell(lines, 0, "file")),
        "the hot line");
}

START_TEST(kernel_time_goes_to_its_caller_where_the_kernel_is_sampled) {
    if (!need_perf_events()) return;  // the next test covers it
    play(plain[0], "reads_zeros");
    assert_about(ms("[kernel]", "worktime"), 150);
    ck_assert_double_gt(ms("reads_zeros", "cumtime"), ms("[kernel]", "worktime"));
}

// The second turn has only small buffers, from an allowance that all of a user's runs share.
START_TEST(an_ordinary_user_gets_times_and_a_row_for_the_kernel) {
    static const char *const ways[] = {"setpriv --reuid 65534 --regid 65534 --clear-groups",
                                       "ulimit -l 0 && setpriv --reuid 65533"};
    build(hooked[1]);
    double stolen_before = stolen_ms();
    shell_ok(
        "cp \"$(command -v callprof)\" \"$LIBCALLPROF\" . && chmod a+x .. && chmod a+rwx . &&"
        " %s ./callprof run -q --fast -o prof -- ./app reads_zeros",
        geteuid() == 0 ? ways[_i] : "");
    ck_assert_str_eq(query_text("prof", "SELECT clock FROM run"), "fast");
    ck_assert_str_eq(cell("light", "ncalls"), "1");
    assert_about(ms("light", "worktime"), 50);
    if (!query_number("prof", "SELECT lost_samples FROM run")) {
        assert_about_with_stolen(ms("[kernel]", "worktime"), 150, stolen_ms() - stolen_before);
    }
}

START_TEST(each_thread_has_its_counts_and_its_times) {
    play(hooked[1], "two_threads");
    assert_about(ms("light", "worktime"), 100);
    struct csv_table table = csv_table_read("prof/threads.csv");
    int rows = 0;
    for (int row = 0; row < table.rows; row++) {
        if (!g_str_equal(csv_cell(table, row, "func"), "light")) continue;
        rows++;
        ck_assert_str_eq(csv_cell(table, row, "ncalls"), "1");
        assert_about((double)csv_nanoseconds(table, row, "worktime") / 1e6, 50);
    }
    ck_assert_int_eq(rows, 2);
}

START_TEST(hundreds_of_brief_threads_and_children_are_sampled) {
    build(_i & 1 ? hooked[1] : plain[0]);
    const char *output = shell_ok("callprof run -q --fast -o prof -- ./app %s",
                                  _i & 2 ? "many_threads" : "many_children");
    char *rest = NULL;
    double inside_ms = g_ascii_strtod(output, &rest), whole_ms = g_ascii_strtod(rest, NULL);
    // A thread's first sample stands for its start as well.
    assert_between(ms("short_lived", "worktime"), 0.7 * inside_ms, 1.3 * whole_ms);
}

START_TEST(threads_too_brief_for_a_sample_still_show_as_work) {
    build(plain[0]);
    double stolen_before = stolen_ms();
    const char *cpu_ms = shell_ok("callprof run -q --fast -o prof -- ./app fleeting_threads");
    assert_about_with_stolen(all_work_ms(), g_ascii_strtod(cpu_ms, NULL),
                             stolen_ms() - stolen_before);
}

START_TEST(a_program_that_is_written_over_after_it_ran_keeps_its_counts_and_times) {
    build(hooked[1]);
    double stolen_before = stolen_ms();
    struct outcome outcome =
        shell("callprof run -q --fast -o prof -- sh -c './app stages; echo short >app'");
    ck_assert_int_eq(outcome.status, 0);
    assert_about_with_stolen(all_work_ms(), 210, stolen_ms() - stolen_before);
    ck_assert_uint_eq(query_number("prof", "SELECT sum(ncalls) FROM edges"), 7);
}

START_TEST(a_process_is_one_row_for_each_program_that_it_runs) {
    play(_i ? hooked[1] : plain[0], "fork_and_exec");
    assert_about(ms("light", "worktime"), 50);
    assert_about(ms("heavy", "worktime"), 150);
    ck_assert_str_eq(query_text("prof", "SELECT count(*), count(DISTINCT pid) FROM processes"),
                     "3|2");
}

START_TEST(sections_and_disabled_periods_get_their_own_samples) {
    play(_i ? hooked[1] : plain[0], "sections");
    assert_about(ms("light", "worktime"), 50);
    assert_about(ms("heavy", "worktime"), 150);
    assert_about(ms_in("prof/profile-first.csv", "light", "worktime"), 50);
    assert_about(ms_in("prof/profile-second.csv", "heavy", "worktime"), 150);
    assert_lacks(read_file("prof/profile-first.csv"), "\n\"heavy\"");
    assert_lacks(read_file("prof/profile-second.csv"), "\n\"light\"");
    ck_assert_str_eq(cell_in("prof/profile-second.csv", "main", "ncalls"), _i ? "0" : "");
}

// At -O0, the frame pointer of the sleeper has to be found.
START_TEST(long_and_short_waits_go_to_the_function_that_waited) {
    play(plain[_i], "waits");
    ck_assert_double_ge(ms("sleeps", "cumtime"), 290);
    ck_assert_double_ge(ms("dozes", "cumtime"), 100);
    ck_assert_int_ge(ns("waits", "cumtime"), ns("sleeps", "cumtime") + ns("dozes", "cumtime"));
    ck_assert_double_lt(ms("sleeps", "worktime"), 5);
    ck_assert_double_lt(ms("light", "blocked"), 5);
    bool has_libc_inside = strstr(plain[_i].flags, "-static");
    if (!has_libc_inside) ck_assert_double_ge(ms("sleeps", "blocked"), 290);
}

START_TEST(threads_that_share_a_processor_are_preempted) {
    need_perf_events();
    variant_build(GCC_O2, "waiting.c", "", "app");
    shell_ok("callprof run -q --fast -o prof -- ./app crowded");
    ck_assert_uint_gt(query_number("prof", "SELECT sum(preempted_ns) FROM edges"), 300000000);
    ck_assert_double_gt(ms("works", "cumtime"), 0.8 * ms("competes", "cumtime"));
}

START_TEST(a_running_program_can_be_read_whole_or_for_a_window) {
    build(_i ? hooked[1] : plain[0]);
    shell_ok(
        "mkfifo ready; callprof run -q --fast -o prof -- ./app serve >ready & read pid <ready;"
        " callprof report --pid $pid --format csv -o whole.csv &&"
        " callprof report --pid $pid --for 0.5s --format csv -o window.csv &&"
        " callprof report --pid $! --format csv -o launcher.csv;"
        " status=$?; kill $pid; wait; exit $status");
    assert_about(ms_in("whole.csv", "heavy", "worktime"), 150);
    assert_about(ms_in("launcher.csv", "heavy", "worktime"), 150);
    ck_assert_str_eq(cell_in("whole.csv", "heavy", "ncalls"), _i ? "1" : "");
    assert_lacks(read_file("window.csv"), "\n\"heavy\"");
    ck_assert_double_gt(ms_in("window.csv", "light", "cumtime"), 250);
    ck_assert_double_le(ms_in("window.csv", "light", "cumtime"), ms("light", "cumtime"));
}

START_TEST(lost_samples_are_counted_and_warned_of) {
    play(plain[0], "stops_its_launcher");
    ck_assert_uint_gt(query_number("prof", "SELECT lost_samples FROM run"), 100);
    assert_about(all_work_ms(), 700);  // less what was lost
    assert_contains(query_text("prof", "SELECT kind FROM warnings"), "missed_samples");
}

START_TEST(a_killed_launcher_leaves_counts_and_empty_times) {
    build(hooked[1]);
    shell("callprof run -q --fast -o left -- ./app kills_its_launcher | cat");
    shell_ok("callprof report left --format csv -o left.csv");
    ck_assert_str_eq(cell_in("left.csv", "brief", "ncalls"), "3");
    ck_assert_str_eq(cell_in("left.csv", "heavy", "tottime"), "");
}

START_TEST(without_perf_events_a_hooked_program_gets_the_sampled_clock) {
    variant_build(GCC_O2, "sampled/without_perf.c", NO_HOOKS, "without_perf");
    variant_build(_i ? GCC_AFTER_INLINING : GCC_O2, "sampled/stacks.c", "", "app");
    struct outcome outcome = shell("./without_perf callprof run -q --fast -o prof -- ./app stages");
    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "using --clock sampled");
    assert_contains(outcome.err, "perf_event_paranoid");
    ck_assert_str_eq(query_text("prof", "SELECT clock FROM run"), "sampled");
    ck_assert_str_eq(cell("brief", "ncalls"), "3");
}

START_TEST(without_perf_events_a_program_with_no_hooks_is_not_started) {
    variant_build(GCC_O2, "sampled/without_perf.c", NO_HOOKS, "without_perf");
    struct outcome outcome = shell("./without_perf callprof run --fast -o prof -- touch started");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "perf_event_paranoid");
    shell_ok("test ! -e started && test ! -e prof");
}

START_TEST(options_that_need_timed_calls_are_refused) {
    static const char *const options[][2] = {{"--clock", "cpu"},
                                             {"--throttle", ""},
                                             {"--only", "f"},
                                             {"--section", "f"},
                                             {"--timer", "f"}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        struct outcome outcome =
            shell("callprof run --fast %s %s -- touch started", options[i][0], options[i][1]);
        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, options[i][0]);
        assert_contains(outcome.err, "--fast");
    }
    shell_ok("test ! -e started");
}

SUITE(samples) {
    const int all_hooked = G_N_ELEMENTS(hooked), all_plain = G_N_ELEMENTS(plain);
    tcase_add_loop_test(tests, a_program_with_no_hooks_gets_times_and_callers_but_no_counts, 0,
                        all_plain);
    tcase_add_loop_test(tests, a_stripped_program_has_a_row_for_each_function, 0, all_plain);
    tcase_add_test(tests, a_few_samples_in_a_stripped_file_give_no_warning);
    tcase_add_loop_test(tests, counts_and_times_share_one_row, 0, all_hooked);
    tcase_add_loop_test(tests, the_period_depends_on_whether_the_program_has_hooks, 0, 2);
    tcase_add_loop_test(tests, time_counts_once_under_recursion, 0, all_hooked);
    tcase_add_test(tests, a_stack_that_is_too_deep_hangs_under_a_marked_row);
    tcase_add_loop_test(tests, stacks_lead_through_a_signal_handler, 0, all_plain);
    tcase_add_test(tests, stacks_lead_out_of_the_vdso_and_the_plt);
    tcase_add_test(tests, libraries_keep_their_names_when_deleted_and_replaced);
    tcase_add_loop_test(tests, an_inlined_function_has_time_of_its_own_only_if_it_has_counts, 0,
                        all_hooked);
    tcase_add_loop_test(tests, samples_inside_the_hooks_are_left_out, 0, all_hooked);
    tcase_add_test(tests, samples_inside_the_stubs_of_a_stripped_program_are_left_out);
    tcase_add_test(tests, self_time_goes_to_its_line);
    tcase_add_test(tests, kernel_time_goes_to_its_caller_where_the_kernel_is_sampled);
    tcase_add_loop_test(tests, an_ordinary_user_gets_times_and_a_row_for_the_kernel, 0, 2);
    tcase_add_test(tests, each_thread_has_its_counts_and_its_times);
    tcase_add_loop_test(tests, hundreds_of_brief_threads_and_children_are_sampled, 0, 4);
    tcase_add_test(tests, threads_too_brief_for_a_sample_still_show_as_work);
    tcase_add_test(tests, a_program_that_is_written_over_after_it_ran_keeps_its_counts_and_times);
    tcase_add_loop_test(tests, a_process_is_one_row_for_each_program_that_it_runs, 0, 2);
    tcase_add_loop_test(tests, sections_and_disabled_periods_get_their_own_samples, 0, 2);
    tcase_add_loop_test(tests, long_and_short_waits_go_to_the_function_that_waited, 0, all_plain);
    tcase_add_test(tests, threads_that_share_a_processor_are_preempted);
    tcase_add_loop_test(tests, a_running_program_can_be_read_whole_or_for_a_window, 0, 2);
    tcase_add_test(tests, lost_samples_are_counted_and_warned_of);
    tcase_add_test(tests, a_killed_launcher_leaves_counts_and_empty_times);
    tcase_add_loop_test(tests, without_perf_events_a_hooked_program_gets_the_sampled_clock, 0, 2);
    tcase_add_test(tests, without_perf_events_a_program_with_no_hooks_is_not_started);
    tcase_add_test(tests, options_that_need_timed_calls_are_refused);
}
