// Opens the exports of profiles that are built through the model in their real readers.
#include "tests/support/export_readers.h"

#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static struct profile *profile_without_calls(void) {
    struct profile *profile = profile_new();
    profile_set_run(profile, &(struct run){"./app", "exited 0", "wall", .wall_ns = 1000});
    profile_add_process(
        profile, &(struct process){7, NO_RANK, "node1", "./app", "exited 0", .wall_ns = 1000});
    profile_add_thread(profile, 0, 7, "app");
    return profile;
}

// A function that calls itself until it is `depth` deep, for 2 ns each time.
static void save_recursion(uint32_t depth) {
    struct profile *profile = profile_without_calls();
    uint32_t id =
        profile_add_function(profile, &(struct function){"descend", "descend", .line = 3});
    struct thread *thread = profile_thread(profile, 0);
    uint64_t total_ns = UINT64_C(2) * depth;
    const struct edge edges[] = {
        {NO_FUNCTION, id, 1, 2, 0, 1, total_ns, 1, .primitive_ns = total_ns},
        {id, id, depth - 1, total_ns - 2, 0, 1, total_ns - 2, 0, .primitive_ns = 0},
    };
    g_array_append_vals(thread->edges, edges, depth > 1 ? 2 : 1);
    for (uint32_t level = 0; level < depth; level++) {
        struct path path = {level ? level - 1 : NO_PARENT, id, 1, .tottime_ns = 2};
        g_array_append_val(thread->paths, path);
    }
    sample_save(profile, "p");
}

START_TEST(the_cprofile_test_vector_arrives) {
    sample_save(sample_profile(), "p");
    assert_reader_agrees_in_full(_i, "p");
}

START_TEST(hostile_names_stay_apart_and_break_nothing) {
    const char *const names[] = {
        "two\nlines\r",  "a;b",           "a:b",     "say \"hi\"",   "back\\",  "\\N\\l&lt;<b>",
        "bad\xff\xc3",   "step 12",       "step-12", "step 1 2.5",   "hot_[k]", "(3) third",
        " padded ",      "padded",        "\x1b[2J", "\uffff\u2028", "面積",    "fn=(1)",
        "[all threads]", "[other calls]", "twin",    "twin",         "# note",  "",
    };
    struct profile *profile = sample_profile();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) sample_add_callee(profile, names[i], 3000 + i);
    sample_add_callee(profile, keep(g_strnfill(40000, 'x')), 4000);
    struct run run = profile->run;
    run.command = "./app 'a\nevents: b' \"\\";
    profile_set_run(profile, &run);
    profile_thread(profile, 0)->name = profile_text(profile, "a;b\n\"\\\xff");
    sample_save(profile, "p");
    const char *printed = assert_reader_agrees(_i, "p");
    assert_lacks(printed, "totals only");
    if (_i == READER_DOT) assert_contains(printed, "\n\\N\\l&lt;<b>\n");
}

START_TEST(counts_and_times_above_32_bits_arrive) {
    struct profile *profile = sample_profile();
    struct thread *thread = profile_thread(profile, 0);
    const uint64_t counts[] = {INT32_MAX, UINT64_C(1) << 31, 5000000000, UINT64_C(1) << 45};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        sample_add_callee(profile, keep(g_strdup_printf("busy%zu", i)), 7 * counts[i] + 1);
        struct edge *edge = &g_array_index(thread->edges, struct edge, thread->edges->len - 1);
        edge->ncalls = edge->ccalls = edge->primitive_calls = counts[i];
        g_array_index(thread->paths, struct path, thread->paths->len - 1).ncalls = counts[i];
    }
    sample_save(profile, "p");
    assert_reader_agrees_in_full(_i, "p");
}

START_TEST(a_single_function_arrives) {
    save_recursion(1);
    assert_reader_agrees_in_full(_i, "p");
}

START_TEST(a_profile_without_calls_opens) {
    sample_save(profile_without_calls(), "p");
    assert_reader_agrees_in_full(_i, "p");
}

START_TEST(half_a_million_levels_keep_their_totals_in_a_bounded_file) {
    save_recursion(500000);
    const char *printed = assert_reader_agrees(_i, _i < READER_PPROF ? "p" : "p --top 0");
    if (_i >= READER_PPROF) assert_contains(printed, "totals only");
    ck_assert_str_eq(shell_ok("find export.* -size +5M"), "");
}

START_TEST(stacks_beyond_top_keep_their_totals) {
    sample_save(sample_profile(), "p");
    const char *printed = assert_reader_agrees(_i, "p --top 3");
    assert_contains(printed, "totals only");
}

SUITE(export_readers) {
    tcase_add_loop_test(tests, the_cprofile_test_vector_arrives, 0, READER_COUNT);
    tcase_add_loop_test(tests, hostile_names_stay_apart_and_break_nothing, 0, READER_COUNT);
    tcase_add_loop_test(tests, counts_and_times_above_32_bits_arrive, 0, READER_COUNT);
    tcase_add_loop_test(tests, a_single_function_arrives, 0, READER_COUNT);
    tcase_add_loop_test(tests, a_profile_without_calls_opens, 0, READER_COUNT);
    tcase_add_loop_test(tests, half_a_million_levels_keep_their_totals_in_a_bounded_file, 0,
                        READER_COUNT);
    tcase_add_loop_test(tests, stacks_beyond_top_keep_their_totals, READER_PPROF, READER_COUNT);
}
