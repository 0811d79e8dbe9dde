// How reports show work, waiting and overhead, on profiles with known figures.
#include "report/bench/timing.h"
#include "report/formats/first_screen.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const uint64_t MS = NS_PER_SECOND / 1000;

static struct profile *profile;

static struct edge *last_edge(void) {
    GArray *edges = profile_thread(profile, profile->threads->len - 1)->edges;
    return &g_array_index(edges, struct edge, edges->len - 1);
}

// Adds 100 calls to the last thread, and returns the callee. Times are milliseconds.
static uint32_t call(uint32_t caller, const char *func, uint64_t work, uint64_t blocked,
                     uint64_t preempted) {
    uint64_t self_ns = (work + blocked + preempted) * MS;
    struct function function = {.func = func, .signature = func};
    struct edge edge = {.caller = caller,
                        .callee = profile_add_function(profile, &function),
                        .ncalls = 100,
                        .ccalls = 100,
                        .primitive_calls = 100,
                        .tottime_ns = self_ns,
                        .cumtime_ns = self_ns,
                        .primitive_ns = self_ns,
                        .worktime_ns = work * MS,
                        .blocked_ns = blocked * MS,
                        .preempted_ns = preempted * MS};
    struct thread *thread = profile_thread(profile, profile->threads->len - 1);
    g_array_append_val(thread->edges, edge);
    return edge.callee;
}

static void begin_thread(void) {
    profile_add_thread(profile, 0, 41 + (int32_t)profile->threads->len, "app");
}

// Returns `main`, which works for this many milliseconds.
static uint32_t begin(uint64_t work) {
    profile = profile_new();
    profile_set_run(profile,
                    &(struct run){"./app 'a b'", "exited 0", "wall", .wall_ns = 1000 * MS});
    profile_add_process(
        profile, &(struct process){40, 0, "node1", "./app", "exited 0", .wall_ns = 1000 * MS});
    begin_thread();
    return call(NO_FUNCTION, "main", work, 0, 0);
}

static void park_threads(int count) {
    while (count-- > 0) {
        begin_thread();
        call(call(NO_FUNCTION, "pool", 0, 0, 0), "park", 0, 1000, 0);
    }
}

static void make_server(void) {
    uint32_t top = begin(100);
    call(top, "sort_reply", 300, 0, 100);
    call(top, "fetch_row", 0, 500, 0);
    GArray *edges = profile_thread(profile, 0)->edges;
    struct section *section = profile_add_section(profile, 0, "request");
    section->wall_ns = 1000 * MS;
    g_array_append_vals(section->edges, edges->data, edges->len);
    park_threads(6);
}

static const char *first_screen(void) {
    FILE *out = fopen("screen", "w");
    first_screen_write(out, profile, "p", NULL);
    fclose(out);
    return shell_ok("tr -s ' ' < screen");
}

START_TEST(the_first_screen_ranks_by_work_and_then_names_the_waits) {
    make_server();
    const char *screen = first_screen();
    assert_contains(screen, "; 400 ms of work\n");
    assert_contains(
        screen, " work% work total calls function main caller\n 75.0 300 ms 400 ms 100 sort_reply");
    assert_contains(
        screen,
        "\nWaiting: 500 ms in fetch_row (blocked), 100 ms for a processor. 6 threads were idle.\n");
    assert_contains(screen, "Of its 400 ms of work, 75% is in sort_reply.");
    assert_contains(screen, "--callers sort_reply\n");
}

START_TEST(a_parked_thread_is_neither_the_largest_wait_nor_the_hint) {
    begin(1000);
    park_threads(1);
    assert_contains(first_screen(), "\n1 thread was idle.\n");
    assert_lacks(first_screen(), "Waiting");
    assert_lacks(first_screen(), "--callers");
}

START_TEST(a_thread_that_only_tidies_up_now_and_then_is_idle) {
    call(begin(150), "await_job", 0, 850, 0);
    begin_thread();
    call(NO_FUNCTION, "tidy_up", 40, 960, 0);
    assert_contains(first_screen(),
                    "\nWaiting: 850 ms in await_job (blocked). 1 thread was idle.\n");
}

START_TEST(threads_that_share_a_job_of_waiting_are_not_idle) {
    call(begin(2), "fetch_row", 0, 998, 0);
    begin_thread();
    call(call(NO_FUNCTION, "worker", 2, 0, 0), "fetch_row", 0, 998, 0);
    assert_contains(first_screen(), "\nWaiting: 2.00 s in fetch_row (blocked).\n");
}

START_TEST(a_profile_without_work_is_ranked_by_self_time) {
    make_server();
    last_edge()->worktime_ns = NOT_MEASURED;
    assert_contains(first_screen(), " self% self total calls");
    assert_lacks(first_screen(), "of work\n");
}

// The arguments of a report, and a part of it.
static const char *const tables[][2] = {
    {"report p", " self% self total calls work blocked function"},
    {"report p --sort preempted", " work blocked preempted function"},
    {"report p --sort work", " work% work total calls blocked function"},
    {"report p --by thread", "300 calls in 1.00 s, with 400 ms of work"},
    {"report p --section request", "100 0 ns 500 ms 0 ns fetch_row"},
    {"report p --by section", "100 300 ms 0 ns 100 ms sort_reply"},
    {"report p --callers fetch_row", "work blocked caller\n 100 500 ms 500 ms 0 ns 500 ms main"},
    {"report p --by rank", "max work function"},
    {"diff p q", "; work 400 ms to 1.00 s, +150.0%"},
    {"diff p q", "+/- work"},
};

START_TEST(tables_show_waits_only_where_there_are_some) {
    make_server();
    sample_save(profile, "p");
    call(begin(100), "fetch_row", 900, 0, 0);
    sample_save(profile, "q");
    assert_contains(shell_ok("callprof %s | tr -s ' '", tables[_i][0]), tables[_i][1]);
    assert_lacks(shell_ok("callprof report q | tail -n +2; callprof report q --callers fetch_row | "
                          "tail -n +2; callprof diff q q"),
                 "work");
}

// Milliseconds of overhead in 1000 of work, and what is said of it.
static const struct {
    uint64_t overhead;
    const char *words;
} slowdowns[] = {
    {5, "at under 1%;"},          {35, "run at least 3% slower;"}, {220, "at least 1.2x slower;"},
    {790, "at least 4x slower;"}, {1000, "at least 10x slower;"},
};

START_TEST(parked_threads_do_not_dilute_the_overhead) {
    call(begin(0), "tiny", 1000, 0, 0);
    last_edge()->overhead_ns = slowdowns[_i].overhead * MS;
    park_threads(100);
    assert_contains(first_screen(), slowdowns[_i].words);
    ck_assert_int_eq(strstr(first_screen(), " -- ./app 'a b'\n") != NULL,
                     slowdowns[_i].overhead > 200);
    struct timing parked = timing_of_func(profile, "park", (char *[]){NULL});
    ck_assert_double_eq_tol(parked.overhead_ns / parked.time_ns,
                            (double)slowdowns[_i].overhead / 1000, 1e-6);
}

START_TEST(a_functions_waits_do_not_hide_its_overhead) {
    call(begin(0), "poll_all", 100, 900, 0);
    last_edge()->overhead_ns = 60 * MS;
    assert_contains(first_screen(), "poll_all *");
    assert_contains(first_screen(), "this run's work at least 2.5x slower");
}

START_TEST(the_top_rows_name_the_throttled_functions_that_they_hold) {
    uint32_t top = begin(1), sort = call(top, "sort", 900, 0, 0);
    uint32_t compare = call(sort, "compare", 2, 0, 0);
    uint32_t throttled[] = {call(sort, "swap", 1, 0, 0), compare, call(compare, "key", 3, 0, 0),
                            call(top, "elsewhere", 1, 0, 0)};
    call(compare, "compare", 1, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(throttled); i++) {
        g_array_index(profile->functions, struct function, throttled[i]).throttled = true;
    }
    assert_contains(first_screen(), "\n4 functions were throttled");
    assert_contains(first_screen(), "\n sort holds compare, swap, key.\n");
    assert_lacks(first_screen(), "main holds");
}

SUITE(work_report) {
    tcase_add_test(tests, the_first_screen_ranks_by_work_and_then_names_the_waits);
    tcase_add_test(tests, a_parked_thread_is_neither_the_largest_wait_nor_the_hint);
    tcase_add_test(tests, a_thread_that_only_tidies_up_now_and_then_is_idle);
    tcase_add_test(tests, threads_that_share_a_job_of_waiting_are_not_idle);
    tcase_add_test(tests, a_profile_without_work_is_ranked_by_self_time);
    tcase_add_loop_test(tests, tables_show_waits_only_where_there_are_some, 0,
                        G_N_ELEMENTS(tables));
    tcase_add_loop_test(tests, parked_threads_do_not_dilute_the_overhead, 0,
                        G_N_ELEMENTS(slowdowns));
    tcase_add_test(tests, a_functions_waits_do_not_hide_its_overhead);
    tcase_add_test(tests, the_top_rows_name_the_throttled_functions_that_they_hold);
}
