// Compares the hooks' numbers with cProfile's, exactly, under a fake clock.
#include <stdio.h>

#include "preload/shared/record_layout.h"
#include "tests/support/csv_table.h"
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

// Each has hooks of its own. The last cannot be faked, so under it only counts are known.
enum clock { MONOTONIC, SAMPLED, COUNTER, CLOCKS };
static enum clock clock_in_use;

static void build_with_fake_clock(int variant, const char *source) {
    variant_build(GCC_O2, "accounting/fake_clock.c",
                  "-shared -fPIC -Wl,-soname,libfake.so"
                  " -Wl,--version-script=\"$PROGRAMS/accounting/fake_clock.map\"",
                  "libfake.so");
    variant_build(variant, source, "-L. -lfake -Wl,-rpath,'$ORIGIN'", "app");
}

// With a bare preload where it can be, as the launcher would end open calls by the real clock.
static void run_under(enum clock clock, const char *command) {
    clock_in_use = clock;
    if (clock == SAMPLED) {
        shell_ok("callprof run -o prof --clock sampled -- %s", command);
    } else {
        shell_ok(
            "CALLPROF_CLOCK=%s LD_PRELOAD=\"$LIBCALLPROF\" %s;"
            " callprof report callprof-app-* && mv callprof-app-* prof",
            clock == MONOTONIC ? "monotonic" : "wall", command);
    }
}

static void build_scripted(int variant) {
    build_with_fake_clock(variant, "accounting/scripted.c");
}

// Scripts are in the language of tests/programs/accounting/scripted.c.
static void run_script(const char *script) {
    write_file("script", script);
    run_under(MONOTONIC, "./app < script");
}

struct numbers {
    uint64_t ncalls, ccalls, tottime, cumtime;
};

static void assert_row(struct csv_table table, int row, struct numbers expected) {
    ck_assert_uint_eq(csv_count(table, row, "ncalls"), expected.ncalls);
    ck_assert_uint_eq(csv_count(table, row, "ccalls"), expected.ccalls);
    if (clock_in_use == COUNTER) return;
    ck_assert_uint_eq(csv_nanoseconds(table, row, "tottime"), expected.tottime);
    ck_assert_uint_eq(csv_nanoseconds(table, row, "cumtime"), expected.cumtime);
}

static void assert_function(const char *func, struct numbers expected) {
    struct csv_table table = csv_table_read("prof/profile.csv");
    assert_row(table, csv_function_row(table, func), expected);
}

static void assert_edge(const char *caller, const char *callee, struct numbers expected) {
    struct csv_table table = csv_table_read("prof/callers.csv");
    assert_row(table, csv_edge_row(table, caller, callee), expected);
}

// These are the numbers that Python's cProfile gives for the same calls.
START_TEST(direct_and_mutual_recursion_get_cprofiles_numbers) {
    build_scripted(_i);
    run_script("1 f10 f10 f10 c5)))) a100 b1000 a100 b1000)))) )");
    assert_function("main", (struct numbers){1, 1, 1, 2236});
    assert_function("f", (struct numbers){3, 1, 30, 35});
    assert_function("c", (struct numbers){1, 1, 5, 5});
    assert_function("a", (struct numbers){2, 1, 200, 2200});
    assert_function("b", (struct numbers){2, 1, 2000, 2100});
    assert_edge("main", "f", (struct numbers){1, 1, 10, 35});
    assert_edge("f", "f", (struct numbers){2, 1, 20, 25});
    assert_edge("f", "c", (struct numbers){1, 1, 5, 5});
    assert_edge("main", "a", (struct numbers){1, 1, 100, 2200});
    assert_edge("a", "b", (struct numbers){2, 1, 2000, 2100});
    assert_edge("b", "a", (struct numbers){1, 1, 100, 1100});
}

START_TEST(times_do_not_stop_at_32_bits) {
    build_scripted(GCC_O2);
    run_script("a5000000000) a5000000001) )");
    assert_function("a", (struct numbers){2, 2, 10000000001, 10000000001});
}

START_TEST(calls_open_at_exit_are_timed_up_to_it) {
    build_scripted(GCC_O2);
    run_script("1 a10 b100 a1000 !");
    assert_function("main", (struct numbers){1, 1, 1, 1111});
    assert_function("a", (struct numbers){2, 1, 1010, 1110});
}

START_TEST(an_unobserved_death_times_open_calls_up_to_the_last_hook) {
    build_scripted(GCC_O2);
    run_script("1 a10 b100) 1000 K");
    assert_function("a", (struct numbers){1, 1, 10, 110});
    assert_contains(query_text("prof", "SELECT message FROM warnings"), "ended unobserved");
}

START_TEST(time_between_a_jump_and_the_next_hook_goes_to_the_skipped_call) {
    build_scripted(GCC_O2);
    run_script("a1 b10 ^1 100 c1000)) )");
    assert_function("a", (struct numbers){1, 1, 1, 1111});
    assert_function("b", (struct numbers){1, 1, 110, 110});
}

// The fake clock cannot stand in for the processor's counter, whose rate has to be measured.
START_TEST(the_counters_time_lies_between_the_programs_own_two_measurements) {
    variant_build(GCC_O2, "modes/measured.c", "", "app");
    char *rest = NULL;
    uint64_t inside_ns = g_ascii_strtoull(variant_run(GCC_O2, "./app").out, &rest, 10);
    uint64_t outside_ns = g_ascii_strtoull(rest, NULL, 10);
    struct csv_table table = csv_table_read("prof/profile.csv");
    uint64_t found_ns = csv_nanoseconds(table, csv_function_row(table, "nap"), "tottime");
    ck_assert_uint_ge(found_ns, inside_ns - inside_ns / 1000);
    ck_assert_uint_le(found_ns, outside_ns + outside_ns / 1000);
}

// In the record that a killed program left. Under the fake clock, the hooks measured 0.
static void set_cost_of_hooks(double within_call, double in_caller) {
    FILE *file = fopen(shell_ok("printf %%s callprof-app-*/*" RECORD_SUFFIX), "r+");
    struct record_header header;
    ck_assert(file && fread(&header, sizeof header, 1, file) == 1);
    header.inner_overhead_ticks = within_call;
    header.outer_overhead_ticks = in_caller;
    ck_assert(fseek(file, 0, SEEK_SET) == 0 && fwrite(&header, sizeof header, 1, file) == 1);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(overhead_is_a_functions_own_hooks_and_those_of_its_calls) {
    build_scripted(GCC_O2);
    write_file("script", "a100 c1) c1) c1)) b50 a300 c1))) K");
    shell("CALLPROF_CLOCK=monotonic LD_PRELOAD=\"$LIBCALLPROF\" ./app < script");
    set_cost_of_hooks(2, 7);
    shell_ok("callprof report callprof-app-* --format profile -o prof");
    // The four calls that `a` made are shared out by self time. No row has more than its self time.
    ck_assert_str_eq(query_text("prof",
                                "SELECT func, overhead_ns FROM edges JOIN functions f"
                                " ON f.id = callee ORDER BY func, tottime_ns"),
                     "a|9\na|23\nb|9\nc|4\nmain|0");
}

// The model: cProfile's accounting, with a count of open calls for each function and each edge.

enum { FUNCTIONS = 7, MAIN = 6, DEPTH_LIMIT = 40, SEEDS_PER_VARIANT = 10 };
// The second is enough to outrun the budgets of paths and of frames.
enum { STEPS = 3000, MANY_STEPS = 400000 };
static const char *const names[FUNCTIONS] = {"a", "b", "c", "d", "e", "f", "main"};

struct account {
    struct numbers numbers;
    int open;
};

struct model {
    struct account functions[FUNCTIONS], edges[FUNCTIONS][FUNCTIONS];
    struct {
        int function;
        uint64_t start, in_callees;
        uint64_t path;  // a digest of the functions up to here
    } stack[DEPTH_LIMIT + 1];
    int depth;
    uint64_t now;
    GHashTable *paths;  // struct numbers, by digest
};

static uint64_t extend_path(uint64_t path, int function) {
    uint64_t digest = (path + function + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 29;
}

static struct numbers *model_path(const struct model *model, uint64_t path) {
    struct numbers *numbers = g_hash_table_lookup(model->paths, GSIZE_TO_POINTER(path));
    if (numbers) return numbers;
    numbers = g_new0(struct numbers, 1);
    g_hash_table_insert(model->paths, GSIZE_TO_POINTER(path), numbers);
    return numbers;
}

static void model_enter(struct model *model, int function) {
    model->edges[model->stack[model->depth].function][function].open++;
    model->functions[function].open++;
    model->depth++;
    model->stack[model->depth].function = function;
    model->stack[model->depth].start = model->now;
    model->stack[model->depth].in_callees = 0;
    model->stack[model->depth].path = extend_path(model->stack[model->depth - 1].path, function);
}

static void charge(struct account *account, uint64_t elapsed, uint64_t in_callees) {
    account->numbers.ncalls++;
    account->numbers.tottime += elapsed - in_callees;
    if (--account->open > 0) return;
    account->numbers.ccalls++;
    account->numbers.cumtime += elapsed;
}

static void model_leave(struct model *model) {
    int function = model->stack[model->depth].function;
    uint64_t elapsed = model->now - model->stack[model->depth].start;
    uint64_t in_callees = model->stack[model->depth].in_callees;
    struct numbers *path = model_path(model, model->stack[model->depth].path);
    path->ncalls++;
    path->tottime += elapsed - in_callees;
    model->depth--;
    model->stack[model->depth].in_callees += elapsed;
    charge(&model->functions[function], elapsed, in_callees);
    charge(&model->edges[model->stack[model->depth].function][function], elapsed, in_callees);
}

// Plays random steps on the model, and returns them as a script.
static const char *play_randomly(struct model *model, guint32 seed, int steps) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GString *script = g_string_new("");
    bool after_jump = false;
    for (int step = 0; step < steps || after_jump; step++) {
        int choice = g_rand_int_range(random, 0, 100);
        if (choice < 40 && model->depth < DEPTH_LIMIT) {
            int function = g_rand_int_range(random, 0, MAIN);
            g_string_append(script, names[function]);
            model_enter(model, function);
            after_jump = false;
        } else if (choice < 70 && model->depth > 0) {
            g_string_append_c(script, ')');
            model_leave(model);
            after_jump = false;
        } else if (choice < 73 && model->depth > 0) {
            int target = g_rand_int_range(random, 0, model->depth);
            g_string_append_printf(script, "^%d ", target);
            while (model->depth > target) model_leave(model);
            after_jump = true;
        } else if (!after_jump) {
            int spent = g_rand_int_range(random, 1, 1000);
            g_string_append_printf(script, "%d ", spent);
            model->now += spent;
        }
    }
    for (; model->depth > 0; model_leave(model)) g_string_append_c(script, ')');
    return keep(g_string_free(script, FALSE));
}

static int function_named(const char *name) {
    int function = 0;
    while (function < MAIN && !g_str_equal(names[function], name)) function++;
    return function;
}

// Only for a run whose paths were all kept.
static void assert_paths_agree(const struct model *model) {
    g_auto(GStrv) rows =
        g_strsplit(query_text("prof",
                              "SELECT parent, func, ncalls, tottime_ns FROM paths"
                              " JOIN functions ON functions.id = function ORDER BY paths.id"),
                   "\n", -1);
    guint count = g_strv_length(rows);
    ck_assert_uint_eq(count, 1 + g_hash_table_size(model->paths));
    // By id. The first row is main's, which the model leaves out.
    g_autofree uint64_t *digests = g_new0(uint64_t, count + 1);
    for (guint id = 2; id <= count; id++) {
        g_auto(GStrv) cells = g_strsplit(rows[id - 1], "|", -1);
        digests[id] =
            extend_path(digests[g_ascii_strtoull(cells[0], NULL, 10)], function_named(cells[1]));
        const struct numbers *expected = model_path(model, digests[id]);
        ck_assert_uint_eq(g_ascii_strtoull(cells[2], NULL, 10), expected->ncalls);
        if (clock_in_use == COUNTER) continue;
        ck_assert_uint_eq(g_ascii_strtoull(cells[3], NULL, 10), expected->tottime);
    }
}

// The steps are played twice, so that the second time most calls find their frames kept.
static void assert_random_run_agrees(int round, int steps) {
    build_scripted(round % PLAIN_VARIANTS);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct model model = {.stack[0].function = MAIN, .paths = paths};
    const char *first = play_randomly(&model, round, steps);
    write_file("script", keep(g_strconcat(first, play_randomly(&model, round, steps), "!", NULL)));
    run_under(round / PLAIN_VARIANTS % CLOCKS, "./app < script");
    int edge_count = 1;  // the one that leads to main
    for (int callee = 0; callee < MAIN; callee++) {
        assert_function(names[callee], model.functions[callee].numbers);
        for (int caller = 0; caller < FUNCTIONS; caller++) {
            if (!model.edges[caller][callee].numbers.ncalls) continue;
            assert_edge(names[caller], names[callee], model.edges[caller][callee].numbers);
            edge_count++;
        }
    }
    ck_assert_int_eq(csv_table_read("prof/callers.csv").rows, edge_count);
    assert_totals_agree("prof");
    if (steps == STEPS) assert_paths_agree(&model);
}

START_TEST(random_calls_and_jumps_agree_with_a_model_of_cprofile) {
    assert_random_run_agrees(_i, STEPS);
}

START_TEST(calls_past_the_budgets_agree_with_the_model_too) {
    assert_random_run_agrees(_i, MANY_STEPS);
    ck_assert_uint_gt(query_number("prof", "SELECT count(*) FROM paths WHERE function = 0"), 0);
}

#ifdef __x86_64__
enum { PLACES = 3 };  // those of tests/programs/scenarios/stepping.h

static uint64_t self_ns(const char *func) {
    struct csv_table table = csv_table_read("prof/profile.csv");
    return csv_nanoseconds(table, csv_function_row(table, func), "tottime");
}

START_TEST(a_handlers_time_is_charged_once_wherever_it_interrupts_a_hook) {
    build_with_fake_clock(GCC_O2, "accounting/interrupted.c");
    bool yields = _i >= PLACES * CLOCKS;
    run_under(_i / PLACES % CLOCKS,
              keep(g_strdup_printf("./app %d %d > counts", _i % PLACES, yields)));
    char *rest = NULL;
    uint64_t calls = g_ascii_strtoull(read_file("counts"), &rest, 10);
    uint64_t handled = g_ascii_strtoull(rest, NULL, 10);
    ck_assert_uint_gt(handled, 100);
    assert_profile("prof",
                   keep(g_strdup_printf("stepper>outer=%d outer>inner=%d handler>inner=%d"
                                        " *>handler=%d repairs=0 lost=0",
                                        (int)calls, (int)calls, 40 * (int)handled, (int)handled)));
    assert_totals_agree("prof");
    if (clock_in_use == COUNTER) return;
    ck_assert_uint_eq(self_ns("stepper"), 0);
    ck_assert_uint_eq(self_ns("instant"), 0);
    ck_assert_uint_eq(self_ns("outer"), 10 * calls);
    ck_assert_uint_eq(self_ns("inner"), calls + 40 * handled);
    ck_assert_uint_eq(self_ns("handler"), 1000 * handled);
}
#endif

SUITE(accounting) {
    tcase_add_loop_test(tests, direct_and_mutual_recursion_get_cprofiles_numbers, 0,
                        PLAIN_VARIANTS);
    tcase_add_test(tests, times_do_not_stop_at_32_bits);
    tcase_add_test(tests, calls_open_at_exit_are_timed_up_to_it);
    tcase_add_test(tests, an_unobserved_death_times_open_calls_up_to_the_last_hook);
    tcase_add_test(tests, time_between_a_jump_and_the_next_hook_goes_to_the_skipped_call);
    tcase_add_test(tests, the_counters_time_lies_between_the_programs_own_two_measurements);
    tcase_add_test(tests, overhead_is_a_functions_own_hooks_and_those_of_its_calls);
    tcase_add_loop_test(tests, random_calls_and_jumps_agree_with_a_model_of_cprofile, 0,
                        PLAIN_VARIANTS * SEEDS_PER_VARIANT);
    tcase_add_loop_test(tests, calls_past_the_budgets_agree_with_the_model_too, 0,
                        PLAIN_VARIANTS * CLOCKS);
#ifdef __x86_64__
    tcase_add_loop_test(tests, a_handlers_time_is_charged_once_wherever_it_interrupts_a_hook, 0,
                        2 * PLACES * CLOCKS);
#endif
}
