// Checks the choice of exclusions on profiles with known figures.
#include "report/tuning/exclusions.h"
#include "report/tuning/gcc_names.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define NAMES " -finstrument-functions-exclude-function-list="
#define FILES " -finstrument-functions-exclude-file-list="
#define MILLION UINT64_C(1000000)

enum { MAIN = 1 };

static struct profile *profile;

// Adds `callee` and its calls. Each takes `true_ns` and 30 ns of overhead.
static uint32_t call(uint32_t caller, struct function callee, uint64_t ncalls, uint64_t true_ns) {
    if (!callee.signature) callee.signature = callee.func;
    struct edge edge = {
        .caller = caller,
        .callee = profile_add_function(profile, &callee),
        .ncalls = ncalls,
        .tottime_ns = ncalls * (true_ns + 30),
        .worktime_ns = ncalls * (true_ns + 30),
        .overhead_ns = ncalls * 30,
    };
    g_array_append_val(profile_thread(profile, 0)->edges, edge);
    return edge.callee;
}

static struct function named(const char *func) {
    return (struct function){.func = func};
}

// A profile in which `main` takes one second.
static void begin(void) {
    profile = profile_new();
    profile_add_thread(profile, profile_add_process(profile, &(struct process){0}), 1, "app");
    call(NO_FUNCTION, named("main"), 1, NS_PER_SECOND);
}

static const char *finish_keeping(const char *func) {
    g_autoptr(Profile) owned = g_steal_pointer(&profile);
    g_autoptr(GArray) costs = hook_costs_new(owned, (const char *const[]){func, NULL});
    g_autoptr(Exclusions) exclusions = exclusions_choose(costs);
    return keep(exclusions_flags(exclusions));
}

static const char *finish(void) {
    return finish_keeping(NULL);
}

START_TEST(only_functions_both_hot_and_short_are_left_out) {
    begin();
    call(MAIN, named("tiny"), MILLION, 5);
    call(MAIN, named("long"), MILLION, 2000);
    call(MAIN, named("rare"), 5000, 5);
    ck_assert_str_eq(finish(), NAMES "tiny");
}

START_TEST(a_callers_overhead_does_not_make_it_long) {
    begin();
    call(MAIN, named("wrapper"), MILLION, 2000);
    g_array_index(profile_thread(profile, 0)->edges, struct edge, 1).overhead_ns = MILLION * 1990;
    call(MAIN, named("tiny"), 100 * MILLION, 1);
    ck_assert_str_eq(finish(), NAMES "tiny,wrapper");
}

START_TEST(the_cascade_stops_where_enough_time_has_gathered) {
    begin();
    uint32_t loop = call(MAIN, named("loop"), MILLION, 5);
    uint32_t step = call(loop, named("step"), 100 * MILLION, 5);
    call(step, named("leaf"), 50 * MILLION, 20);
    ck_assert_str_eq(finish(), NAMES "leaf,step");
}

START_TEST(overhead_that_the_estimate_missed_does_not_stop_the_cascade) {
    begin();
    call(call(MAIN, named("loop"), MILLION, 30), named("empty"), 100 * MILLION, 30);
    ck_assert_str_eq(finish(), NAMES "empty,loop");
}

START_TEST(functions_that_call_each_other_are_judged) {
    begin();
    uint32_t even = call(MAIN, named("even"), 1, 5);
    call(call(even, named("odd"), MILLION, 5), named("even"), MILLION, 5);
    ck_assert_str_eq(finish(), NAMES "even,odd");
}

START_TEST(throttled_rows_count_whatever_their_figures) {
    begin();
    call(MAIN, (struct function){.func = "retired", .throttled = true}, 10000, 900);
    ck_assert_str_eq(finish(), NAMES "retired");
}

START_TEST(a_name_that_another_covers_is_dropped) {
    begin();
    call(MAIN, named("push_int"), 2 * MILLION, 5);
    call(MAIN, named("push"), MILLION, 5);
    call(MAIN, named("push_text"), MILLION / 2, 5);
    ck_assert_str_eq(finish(), NAMES "push");
}

START_TEST(a_costly_lookalike_goes_only_for_a_large_saving) {
    begin();
    call(MAIN, named("scan_all"), 1, NS_PER_SECOND / 10);
    call(MAIN, named("scan"), _i ? 20 * MILLION : MILLION, 5);
    ck_assert_str_eq(finish(), _i ? NAMES "scan" : "");
}

START_TEST(no_saving_is_worth_main_or_many_costly_functions) {
    begin();
    call(MAIN, named("ain"), 100 * MILLION, 1);
    call(MAIN, named("json"), 100 * MILLION, 1);
    call(MAIN, named("json_read"), 1, NS_PER_SECOND);
    call(MAIN, named("json_edit"), 1, NS_PER_SECOND);
    call(MAIN, named("json_save"), 1, NS_PER_SECOND);
    ck_assert_str_eq(finish(), "");
}

START_TEST(a_short_function_with_a_large_share_of_the_work_stays) {
    begin();
    call(MAIN, named("hash"), 10 * MILLION, 50);
    call(MAIN, named("minor"), MILLION, 50);
    ck_assert_str_eq(finish(), NAMES "minor");
}

START_TEST(a_few_time_slices_are_no_evidence_on_a_busy_machine) {
    begin();
    call(MAIN, named("hash"), MILLION / 5, 100);
    struct edge *main_edge = &g_array_index(profile_thread(profile, 0)->edges, struct edge, 0);
    main_edge->worktime_ns = 10 * MILLION;
    main_edge->preempted_ns = _i ? main_edge->tottime_ns - main_edge->worktime_ns : 0;
    ck_assert_str_eq(finish(), _i ? NAMES "hash" : "");
}

START_TEST(a_parked_thread_hides_no_work) {
    begin();
    call(MAIN, named("hash"), 10 * MILLION, 50);
    call(MAIN, named("tiny"), 20 * MILLION, 1);
    call(NO_FUNCTION, named("parked"), 1, 100 * NS_PER_SECOND);
    struct edge *parked = &g_array_index(profile_thread(profile, 0)->edges, struct edge, 3);
    parked->blocked_ns = parked->worktime_ns;
    parked->worktime_ns = 0;
    ck_assert_str_eq(finish(), NAMES "tiny");
}

START_TEST(a_function_that_gathers_the_work_of_tiny_callees_stays) {
    begin();
    call(call(MAIN, named("hash"), MILLION, 5), named("mix"), 20 * MILLION, 0);
    call(MAIN + 1, named("rotate"), 15 * MILLION, 20);
    ck_assert_str_eq(finish(), NAMES "mix,rotate");
}

START_TEST(no_saving_is_worth_the_function_that_holds_the_work) {
    begin();
    call(MAIN, named("scan_all"), 1, NS_PER_SECOND);
    call(MAIN, named("scan"), 100 * MILLION, 1);
    ck_assert_str_eq(finish(), "");
}

START_TEST(a_kept_function_is_taken_by_no_name_and_no_file) {
    begin();
    call(MAIN, (struct function){.func = "push", .file = "/src/stack.h"}, 100 * MILLION, 1);
    call(MAIN, (struct function){.func = "push_all", .file = "/src/stack.h"}, MILLION, 1);
    call(MAIN, (struct function){.func = "pop", .file = "/src/stack.h"}, MILLION, 1);
    ck_assert_str_eq(finish_keeping(_i ? "push_all" : NULL), _i ? NAMES "pop" : NAMES "pop,push");
}

START_TEST(a_kept_function_of_the_standard_library_spares_only_itself) {
    begin();
    const char *algo = "/usr/include/c++/12/bits/algo.h";
    call(MAIN, (struct function){"std::sort", "std::sort()", .file = algo}, 1, 5);
    call(MAIN, (struct function){"std::min", "std::min()", .file = algo}, MILLION, 5);
    call(MAIN, (struct function){"std::move", .file = "/usr/include/c++/12/bits/move.h"}, 1, 5);
    ck_assert_str_eq(finish_keeping("sort"), FILES "/include/c++/12/bits/move.h" NAMES "std::min");
}

START_TEST(the_command_says_what_it_kept_and_why) {
    begin();
    call(MAIN, named("hash"), 10 * MILLION, 50);
    call(MAIN, named("tiny"), 20 * MILLION, 1);
    call(MAIN, named("get"), 20 * MILLION, 1);
    call(MAIN, (struct function){.func = "retired", .throttled = true}, 10000, 900);
    sample_save(g_steal_pointer(&profile), "prof");
    struct outcome outcome = shell("CC=gcc callprof flags prof --keep tiny --keep get_unrun");
    ck_assert_str_eq(outcome.out, "-g -finstrument-functions" NAMES "retired\n");
    assert_contains(outcome.err, "though hot and short (1 function, 10.0M calls): hash\n");
    assert_contains(outcome.err, "calls): tiny, get_unrun\n");
    assert_contains(outcome.err, "'get_unrun' is not in the profile");
    assert_contains(outcome.err, "--keep saves a row (1 function, 10000 calls): retired\n");
    assert_contains(shell("callprof flags --keep tiny").err, "needs a profile");
}

START_TEST(the_standard_library_goes_and_other_headers_stay) {
    begin();
    call(MAIN, (struct function){.func = "std::min", .file = "/usr/include/c++/12/bits/algo.h"}, 1,
         5);
    call(MAIN, (struct function){.func = "fmt::print", .file = "/usr/include/fmt/core.h"}, 1, 5);
    ck_assert_str_eq(finish(), FILES "/include/c++/12/");
}

static const char *const standard_headers[][2] = {
    {"/env/lib/gcc/x86_64-conda-linux-gnu/14.3.0/include/c++/bits/algo.h", "/include/c++/"},
    {"/env/x86_64-conda-linux-gnu/include/c++/11.4.0/tuple", "/include/c++/11.4.0/"},
    {"/usr/lib/gcc/x86_64-pc-linux-gnu/13/include/g++-v13/new", "/include/g++-v13/"},
    {"/env/x86_64-conda-linux-gnu/sysroot/usr/include/bits/stdio2.h", "/usr/include/bits/"},
    {"tools/headers/ext/atomicity.h", "/tools/headers/"},
};

START_TEST(the_standard_library_is_known_wherever_it_is) {
    shell_ok("mkdir -p tools/headers/bits && touch tools/headers/bits/stl_algobase.h");
    const char *file = keep(g_canonicalize_filename(standard_headers[_i][0], NULL));
    begin();
    call(MAIN, (struct function){"std::min", "std::min(int, int)", .file = file}, 1, 5);
    call(MAIN, (struct function){"std::hash::of", "std::hash::of()", .file = "/my/include/c++/a.h"},
         1, 5);
    ck_assert_str_eq(finish(), keep(g_strconcat(FILES, standard_headers[_i][1], NULL)));
}

START_TEST(a_function_with_no_safe_name_is_reached_by_its_file) {
    begin();
    call(
        MAIN,
        (struct function){"Cursor::operator*", "Cursor<int>::operator*()", .file = "/src/cursor.h"},
        MILLION, 5);
    ck_assert_str_eq(finish(), FILES "cursor.h");
}

START_TEST(very_many_names_still_fit_in_one_argument) {
    begin();
    call(MAIN, named("zz_hottest"), 2 * MILLION, 5);
    for (int i = 0; i < 3000; i++) {
        call(MAIN, named(keep(g_strdup_printf("generated_accessor_for_field_%05d", i))), MILLION,
             5);
    }
    const char *flags = finish();
    ck_assert_uint_le(strlen(flags), EXCLUSIONS_MOST_BYTES + strlen(NAMES));
    assert_contains(flags, "zz_hottest");
}

static const struct {
    const char *func, *signature, *pattern;
} patterns[] = {
    {"geo::area", "geo::area(int, int)", "geo::area"},
    {"geo::Box::get", "geo::Box<long, char>::get(int) const", "::get"},
    {"geo::Box::In::get", "geo::Box<long>::In::get()", "::In::get"},
    {"geo::twice", "std::pair<int, int> geo::twice<int>(int)", "geo::twice"},
    {"(anonymous namespace)::parse", "(anonymous namespace)::parse()", "::parse"},
    {"Point::operator,", "Point::operator,(int)", "Point::operator"},
    {"Point::operator std::byte", "Point::operator std::byte()", "Point::operator"},
    {"Box::operator++", "Box<int>::operator++()", "::operator++"},
    {"Box::operator*", "Box<int>::operator*()", NULL},
    {"main::{lambda#1}::operator()", "main::{lambda(int)#1}::operator()(int) const", NULL},
    {"physics::solve::refine", "physics::solve::refine", "refine"},
    {"sum.avx2", "sum.avx2", "sum"},
    {"面積", "面積", "面積"},
    {"sys$getenv", "sys$getenv", "getenv"},
    {"a$b", "a$b", NULL},
    {"'* ?\";", "'* ?\";", NULL},
    {"libfoo.so+0x11a9", "libfoo.so+0x11a9", NULL},
};

START_TEST(a_pattern_is_the_longest_safe_part_of_gccs_name) {
    struct function function = {.func = patterns[_i].func, .signature = patterns[_i].signature};
    g_autofree char *pattern = gcc_name_pattern(&function);
    ck_assert_pstr_eq(pattern, patterns[_i].pattern);
}

START_TEST(a_throttled_profile_gives_flags_too) {
    begin();
    call(MAIN, named("tiny"), 100 * MILLION, 5);
    profile_set_run(profile, &(struct run){.clock = "wall", .throttle = true});
    sample_save(g_steal_pointer(&profile), "my profile");
    const char *flags = shell_ok("CC=gcc callprof flags 'my profile'");
    ck_assert_str_eq(flags, "-g -finstrument-functions" NAMES "tiny\n");
}

START_TEST(an_unreadable_profile_prints_no_flags) {
    struct outcome outcome = shell("callprof flags missing");
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, "missing");
}

SUITE(tuning) {
    tcase_add_test(tests, only_functions_both_hot_and_short_are_left_out);
    tcase_add_test(tests, a_callers_overhead_does_not_make_it_long);
    tcase_add_test(tests, the_cascade_stops_where_enough_time_has_gathered);
    tcase_add_test(tests, overhead_that_the_estimate_missed_does_not_stop_the_cascade);
    tcase_add_test(tests, functions_that_call_each_other_are_judged);
    tcase_add_test(tests, throttled_rows_count_whatever_their_figures);
    tcase_add_test(tests, a_name_that_another_covers_is_dropped);
    tcase_add_loop_test(tests, a_costly_lookalike_goes_only_for_a_large_saving, 0, 2);
    tcase_add_test(tests, no_saving_is_worth_main_or_many_costly_functions);
    tcase_add_test(tests, a_short_function_with_a_large_share_of_the_work_stays);
    tcase_add_loop_test(tests, a_few_time_slices_are_no_evidence_on_a_busy_machine, 0, 2);
    tcase_add_test(tests, a_parked_thread_hides_no_work);
    tcase_add_test(tests, a_function_that_gathers_the_work_of_tiny_callees_stays);
    tcase_add_test(tests, no_saving_is_worth_the_function_that_holds_the_work);
    tcase_add_loop_test(tests, a_kept_function_is_taken_by_no_name_and_no_file, 0, 2);
    tcase_add_test(tests, a_kept_function_of_the_standard_library_spares_only_itself);
    tcase_add_test(tests, the_command_says_what_it_kept_and_why);
    tcase_add_test(tests, the_standard_library_goes_and_other_headers_stay);
    tcase_add_loop_test(tests, the_standard_library_is_known_wherever_it_is, 0,
                        G_N_ELEMENTS(standard_headers));
    tcase_add_test(tests, a_function_with_no_safe_name_is_reached_by_its_file);
    tcase_add_test(tests, very_many_names_still_fit_in_one_argument);
    tcase_add_loop_test(tests, a_pattern_is_the_longest_safe_part_of_gccs_name, 0,
                        G_N_ELEMENTS(patterns));
    tcase_add_test(tests, a_throttled_profile_gives_flags_too);
    tcase_add_test(tests, an_unreadable_profile_prints_no_flags);
}
