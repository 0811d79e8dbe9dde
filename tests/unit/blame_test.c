// Tests whom a gate of `callprof diff` blames, what it passes over, and the table by caller.
#include "tests/support/csv_table.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define MS UINT64_C(1000000)

static uint32_t add_function(struct profile *profile, const char *name) {
    if (!*name) return NO_FUNCTION;
    return profile_add_function(profile,
                                &(struct function){name, name, name, "", 0, "app", .build_id = ""});
}

// Each of `edges` is `caller>callee,calls[,work[,total[,blocked]]]`, and spaces part them. Times
// are in milliseconds, and there is a sample for each half of one.
static void save(const char *folder, const char *clock, const char *edges) {
    struct profile *profile = profile_new();
    profile_add_process(profile,
                        &(struct process){40, NO_RANK, "node", "./app", "exited 0", .wall_ns = 9});
    struct thread *thread = profile_add_thread(profile, 0, 41, "app");
    g_auto(GStrv) words = g_strsplit(edges, " ", -1);
    uint64_t samples = 0;
    for (GStrv word = words; *word; word++) {
        g_auto(GStrv) parts = g_strsplit_set(keep(g_strconcat(*word, ",,,", NULL)), ">,", -1);
        struct edge edge = {.caller = add_function(profile, parts[0])};
        edge.callee = add_function(profile, parts[1]);
        edge.ncalls = edge.ccalls = edge.primitive_calls = g_ascii_strtoull(parts[2], NULL, 10);
        edge.worktime_ns = MS * g_ascii_strtoull(parts[3], NULL, 10);
        edge.blocked_ns = MS * g_ascii_strtoull(parts[5], NULL, 10);
        edge.tottime_ns = edge.worktime_ns + edge.blocked_ns;
        edge.cumtime_ns = MAX(edge.tottime_ns, MS * g_ascii_strtoull(parts[4], NULL, 10));
        edge.primitive_ns = edge.cumtime_ns;
        samples += 2 * edge.worktime_ns / MS;
        g_array_append_val(thread->edges, edge);
    }
    edges_combine(thread->edges);
    profile_set_run(profile, &(struct run){"./app", "exited 0", clock, .samples = samples});
    sample_save(profile, folder);
}

// What standard error says after its first line, without what all its lines have in common.
static const char *reasons(struct outcome outcome) {
    GString *text = g_string_new(strchr(outcome.err, '\n') + 1);
    g_string_replace(text, "callprof: ", "", 0);
    g_string_replace(text, " (app)", "", 0);
    return keep(g_string_free(text, FALSE));
}

static const struct {
    const char *old, *new, *options, *reasons;
} blames[] = {
    // The caller that changed is not the one that calls most.
    {">main,1 main>a,1 main>b,1 a>f,900 b>f,100 f>g,2000",
     ">main,1 main>a,1 main>b,1 a>f,900 b>f,200 f>g,2200", "",
     "  f: 1000 to 1100, +10.0%\n"
     "    because b calls it more: 100 to 200, +100.0%\n"
     "    so g: 2000 to 2200, +10.0%, through f\n"
     "  (all functions)"},
    // A second regression lies under the first.
    {">main,1 main>f,100 f>g,100", ">main,1 main>f,110 f>g,330", "",
     "  g: 100 to 330, +230.0%\n"
     "    because f calls it more: 100 to 330, +230.0%\n"
     "  f: 100 to 110, +10.0%\n"
     "    because main calls it more"},
    // Half of a rise follows from another, and half does not.
    {">main,1 main>f,10 f>g,100 main>g,1", ">main,1 main>f,20 f>g,200 main>g,91", "",
     "  g: 101 to 291, +188.1%\n"
     "    because main calls it more: 1 to 91"},
    // One more call enters a cycle.
    {">main,1 main>a,1 a>b,500 b>a,499", ">main,1 main>a,2 a>b,1000 b>a,998", "",
     "  a: 500 to 1000, +100.0%\n"
     "    because main calls it more: 1 to 2, +100.0%\n"
     "    so b: 500 to 1000, +100.0%, through a\n"},
    // The recursion itself grows.
    {">main,1 main>f,1 f>f,99 f>g,100", ">main,1 main>f,1 f>f,199 f>g,200", "",
     "  f: 100 to 200, +100.0%\n"
     "    because f calls it more: 99 to 199, +101.0%\n"
     "    so g: "},
    // The cause is too small for the gate, or is not chosen.
    {">main,1 main>load,2 load>parse,2000", ">main,1 main>load,4 load>parse,4000", "--min-calls 10",
     "  load: 2 to 4, +100.0%, which itself passes\n"
     "    because main calls it more: 2 to 4, +100.0%\n"
     "    so parse: "},
    {">main,1 main>g,1000", ">main,1 main>g,1000 main>fresh,1 fresh>g,500", "--match g",
     "  fresh: 0 to 1, new, which itself passes\n"
     "    because main calls it more: 0 to 1, new\n"
     "    so g: "},
    // A hidden function's caller takes the blame.
    {">main,1 main>wrap,10 wrap>g,10", ">main,1 main>wrap,20 wrap>g,20", "--hide wrap",
     "  g: 10 to 20, +100.0%\n"
     "    because main calls it more: 10 to 20, +100.0%\n"},
    // Total time rises above the function that became slower.
    {">main,1,1,102 main>f,5,1,101 f>g,5,100", ">main,1,1,202 main>f,5,1,201 f>g,5,200",
     "--metric cumtime",
     "  g: 100 ms to 200 ms, +100.0%\n"
     "    most of all under f: 100 ms to 200 ms, +100.0%\n"
     "    so f: 101 ms to 201 ms, +99.0%\n"
     "    so main: "},
    // Time follows calls.
    {">main,1,1 main>f,5,50 f>g,5,100", ">main,1,1 main>f,10,100 f>g,10,200", "--metric worktime",
     "  f: 50.0 ms to 100 ms, +100.0%\n"
     "    because main calls it more: 5 to 10, +100.0%\n"
     "    so g: "},
};

START_TEST(offenders_are_grouped_under_their_cause) {
    save("old", "wall", blames[_i].old);
    save("new", "wall", blames[_i].new);
    struct outcome outcome = shell("callprof diff old new --fail-above 2 %s", blames[_i].options);
    ck_assert_int_eq(outcome.status, 1);
    const char *said = reasons(outcome);
    ck_assert_msg(g_str_has_prefix(said, blames[_i].reasons), "it said:\n%s", said);
}

START_TEST(many_followers_do_not_crowd_out_a_small_cause) {
    g_autoptr(GString) old = g_string_new(">main,1 main>small,1 main>f0,100");
    g_autoptr(GString) new = g_string_new(">main,1 main>small,2 main>f0,200");
    for (int i = 0; i < 30; i++) {
        g_string_append_printf(old, " f%d>f%d,100", i, i + 1);
        g_string_append_printf(new, " f%d>f%d,200", i, i + 1);
    }
    save("old", "wall", old->str);
    save("new", "wall", new->str);
    assert_contains(reasons(shell("callprof diff old new --fail-above 2")),
                    "    11 others follow from it\n  small: 1 to 2");
    assert_contains(shell("callprof diff old new --fail-above 2 --format markdown").out,
                    "\n  - because main");
}

static const struct {
    const char *clock, *old, *new, *options;
    int status;
    const char *message;
} gates[] = {
    {"wall", ">f,2", ">f,4", "--min-calls 3", 0, "passes over 1 rise of fewer than 3 calls"},
    {"wall", ">f,2", ">f,5", "--min-calls 3", 1, "2 to 5"},
    {"wall", ">f,2", ">f,2 >g,2", "--min-calls 3", 0, "Passed"},
    {"wall", ">f,2 >g,2", ">f,4 >g,4", "--min-calls 3", 1, "(all functions): 4 to 8"},
    {"wall", ">f,1", ">f,1", "--min-calls 3 --metric self", 2, "for a gate on calls"},
    {"wall", ">f,1", ">f,1", "--min-calls few", 2, "--min-calls needs"},
    {"wall", ">f,1 f>g,1", ">f,1 f>g,9", "--hide app", 2, "--hide leaves no function"},
    {"wall", ">f,1", ">f,1", "--by thread", 2, "--by needs caller"},
    {"wall", ">f,1,1000 >g,1,1", ">f,1,1000 >g,1,5", "--metric self --match g", 2,
     "nothing to judge"},
    {"wall", ">f,1,1000 >g,1,50", ">f,1,1000 >g,1,5", "--metric self --match g", 0, "Passed"},
    {"wall", ">f,1,1000,,1", ">f,1,1000,,5", "--metric blocked", 0, "Passed"},
    {"wall", ">f,1,1000,,1", ">f,1,1000,,50", "--metric blocked", 1, "1.00 ms to 50.0 ms"},
    {"wall", ">f,1,1000,,1", ">f,1,1000,,50", "--metric worktime", 0, "Passed"},
    {"wall", ">f,1,1000", ">f,1,1000", "--metric preempted --match f", 0, "Passed"},
    // The standard error of 200 and 260 samples is 21 of them, and that of 200 and 270 is 22.
    {"fast", ">f,1,100", ">f,1,130", "--metric self", 0, "1 rise within the sampling error"},
    {"fast", ">f,1,100", ">f,1,135", "--metric self", 1, "100 ms to 135 ms"},
    {"wall", ">f,1,100", ">f,1,130", "--metric self", 1, "100 ms to 130 ms"},
    {"fast", ">f,100,100", ">f,103,100", "", 1, "100 to 103"},
    {"fast", ">f,1,1,,1000", ">f,1,1,,2000", "--metric blocked", 1, "1.00 s to 2.00 s"},
};

START_TEST(the_gate_passes_over_noise_and_needs_something_to_judge) {
    save("old", gates[_i].clock, gates[_i].old);
    save("new", gates[_i].clock, gates[_i].new);
    struct outcome outcome = shell("callprof diff old new --fail-above 2 %s", gates[_i].options);
    assert_contains(outcome.err, gates[_i].message);
    ck_assert_int_eq(outcome.status, gates[_i].status);
}

START_TEST(a_difference_within_the_sampling_error_is_marked) {
    save("old", "fast", ">f,1,100 >g,1,100");
    save("new", "fast", ">f,1,90 >g,1,200");
    const char *text = shell_ok("callprof diff old new");
    assert_contains(text, "~ -10.0%");
    assert_lacks(text, "~ +100.0%");
    struct csv_table table = csv_table_parse(shell_ok("callprof diff old new --format csv"), ',');
    ck_assert_str_eq(csv_cell(table, 0, "note"), "");
    ck_assert_str_eq(csv_cell(table, 1, "note"), "within sampling error");
}

START_TEST(the_table_by_caller_shows_calls_that_only_moved) {
    save("old", "wall", ">main,1 main>a,1 a>f,30 main>f,5");
    save("new", "wall", ">main,1 main>a,1 main>f,35");
    const char *command = "callprof diff old new --metric ncalls --by caller";
    const char *text = shell_ok("%s | tr -s ' '", command);
    assert_contains(text, "30 - -30 vanished 0 a f app");
    assert_contains(text, "5 35 +30 +600.0% 0 main f app");
    assert_contains(text, "4 pairs of caller and callee: 1 changed, 0 new, 1 vanished, 2 with");
    struct csv_table table = csv_table_parse(shell_ok("%s --format csv --match f", command), ',');
    ck_assert_int_eq(table.rows, 2);
    ck_assert_str_eq(csv_cell(table, 1, "caller"), "main");
    ck_assert_str_eq(csv_cell(table, 1, "callee"), "f");
    ck_assert_uint_eq(csv_count(table, 1, "ncalls_change"), 30);
    ck_assert_int_eq(shell("%s --min-calls 5", command).status, 2);
}

SUITE(blame) {
    tcase_add_loop_test(tests, offenders_are_grouped_under_their_cause, 0, G_N_ELEMENTS(blames));
    tcase_add_test(tests, many_followers_do_not_crowd_out_a_small_cause);
    tcase_add_loop_test(tests, the_gate_passes_over_noise_and_needs_something_to_judge, 0,
                        G_N_ELEMENTS(gates));
    tcase_add_test(tests, a_difference_within_the_sampling_error_is_marked);
    tcase_add_test(tests, the_table_by_caller_shows_calls_that_only_moved);
}
