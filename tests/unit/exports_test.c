// Tests what the options of `callprof report` do to the exports, and the names in them.
#include "report/exports/labels.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define REPORT "callprof report p --format "
#define NODES " | grep -oP '^  f\\d+ \\[label=\"\\K\\w+' | xargs"
#define EDGES " | sed -nE 's/^  (f[0-9]+) -> (f[0-9]+).*penwidth=[0-9]+(.*)];/\\1>\\2\\3/p' | xargs"
#define JSON(value) " | python3 -c 'import json, sys; d = json.load(sys.stdin); print(" value ")'"

// A command, and all that it prints.
static const char *const outputs[][2] = {
    {REPORT "folded --match LEAF", "main;f;f;f;leaf 5\n"},
    {REPORT "folded --match b --top 2", "main;a;[other calls] 2100\n"},
    {REPORT "folded --top 2",
     "main 1\nmain;a 100\nmain;a;[other calls] 2100\nmain;[other calls] 35\n"},
    {REPORT "folded --match nothing", ""},
    {REPORT "folded p --match leaf", "main;f;f;f;leaf 10\n"},
    {REPORT "folded --match leaf --by thread", "worker (pid 40, tid 41);main;f;f;f;leaf 5\n"},
    {REPORT "folded --match leaf --by process", "./app (pid 40 on node1);main;f;f;f;leaf 5\n"},
    {REPORT "speedscope p" JSON("[(p[\"name\"], p[\"endValue\"]) for p in d[\"profiles\"]]"),
     "[('worker (pid 40, tid 41)', 2236), ('worker (pid 40, tid 41)', 2236)]\n"},
    {REPORT "speedscope --by process --match leaf" JSON("d[\"profiles\"][0][\"name\"]"),
     "./app (pid 40 on node1)\n"},
    {REPORT "pprof | gunzip | grep -aoF 'worker (pid 40, tid 41)'", "worker (pid 40, tid 41)\n"},
    {REPORT "dot" EDGES, "f1>f2 f2>f3 f1>f4 f4>f5 f5>f4 f2>f2\n"},
    {REPORT "dot --top 2" NODES, "main a\n"},
    {REPORT "dot --top 1 --sort tottime" NODES, "b\n"},
    {REPORT "dot --match leaf" NODES, "f leaf\n"},
    {REPORT "dot --match a --top 3 --sort func" NODES, "main f leaf a b\n"},
    {REPORT "dot --section step" NODES, "f leaf\n"},
    {REPORT "json" JSON("d[\"format\"], d[\"version\"], d[\"run\"][\"wall\"], d[\"section\"]"),
     "callprof 1 2.41 None\n"},
    {REPORT "json --sort ncalls --top 2" JSON("[f[\"func\"] for f in d[\"functions\"]]"),
     "['f', 'a']\n"},
    {REPORT "json --callers leaf" JSON("[(c[\"caller\"], c[\"via\"]) for c in d[\"callers\"]]"),
     "[('f', 'qsort > msort')]\n"},
    {REPORT "json p --by thread --match leaf" JSON(
         "[f[\"ncalls\"] for part in [d] + d[\"threads\"] for f in part[\"functions\"]]"),
     "[2, 1, 1]\n"},
    {REPORT "json" JSON("d[\"sections\"][0][\"name\"], d[\"sections\"][0][\"ncalls\"]"),
     "step 4\n"},
    {REPORT "json" JSON("d[\"timers\"][\"children\"][0][\"children\"][0][\"name\"]"), "load\n"},
    // In this section main is a caller with no row of its own.
    {REPORT "pstats --section step -o out && python3 -c "
            "'import pstats; print(*sorted(key[2] for key in pstats.Stats(\"out\").stats))'",
     "[all threads] f leaf main\n"},
};

START_TEST(options_shape_the_export) {
    sample_save(sample_profile(), "p");
    ck_assert_str_eq(shell_ok("%s", outputs[_i][0]), outputs[_i][1]);
}

static const char *const refusals[][2] = {
    {"pstats --top 3", "--top does not apply to --format pstats"},
    {"pstats --by thread", "--by does not apply"},
    {"callgrind --match f", "--match does not apply"},
    {"callgrind --sort ncalls", "--sort does not apply"},
    {"pprof --by process", "--by does not apply"},
    {"pprof --section step", "needs call paths"},
    {"speedscope --sort func", "--sort does not apply"},
    {"speedscope --by rank", "rank"},
    {"folded --callers f", "--callers does not apply"},
    {"dot --callees f", "--callees does not apply"},
    {"dot --by thread", "--by does not apply"},
    {"json --decimal-comma", "--decimal-comma does not apply"},
};

START_TEST(an_option_that_a_format_cannot_honour_is_refused) {
    sample_save(sample_profile(), "p");
    struct outcome outcome = shell(REPORT "%s -o out", refusals[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i][1]);
    ck_assert(!g_file_test("out", G_FILE_TEST_EXISTS));
}

START_TEST(binary_formats_refuse_a_terminal) {
    need_terminal();
    sample_save(sample_profile(), "p");
    struct outcome outcome = shell("script -qec '" REPORT "%s' log", _i ? "pprof" : "pstats");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.out, "add -o FILE");
}

START_TEST(the_graph_bridges_functions_that_it_leaves_out) {
    struct profile *profile = sample_profile();
    g_array_index(profile_thread(profile, 0)->edges, struct edge, 0).tottime_ns = 1500;
    sample_save(profile, "p");
    ck_assert_str_eq(shell_ok(REPORT "dot --sort tottime --top 2" EDGES), "f1>f5, style=dashed\n");
}

START_TEST(a_wide_name_in_the_graph_loses_its_outer_scopes) {
    struct profile *profile = sample_profile();
    sample_add_callee(profile, "company::product_v3_11_2::detail::serializer::dump_escaped", 9);
    sample_save(profile, "p");
    const char *graph = shell_ok(REPORT "dot");
    assert_contains(graph, "label=\"detail::serializer::dump_escaped\\n");
}

START_TEST(json_holds_the_warnings) {
    struct profile *profile = sample_profile();
    profile_warn(profile, WARNING_MISUSE, "A \"thing\" went wrong.");
    sample_save(profile, "p");
    ck_assert_str_eq(shell_ok(REPORT "json" JSON("*d[\"warnings\"]")), "A \"thing\" went wrong.\n");
}

START_TEST(a_label_has_only_as_much_detail_as_makes_it_unique) {
    static const struct {
        struct function function;
        const char *label;
    } cases[] = {
        {{"geo::scale", "geo::scale(int)", .offset = 0}, "geo::scale"},
        {{"geo::area", "geo::area(int)", .offset = 0}, "geo::area(int)"},
        {{"geo::area", "geo::area(double)", .offset = 0}, "geo::area(double)"},
        {{"init", "init", .file = "/src/a.c", .line = 3, .offset = 1}, "init [a.c:3]"},
        {{"init", "init", .file = "/src/b.c", .line = 9, .offset = 2}, "init [b.c:9]"},
        {{"twin", "twin", .module = "app", .offset = 3}, "twin [#6]"},
        {{"twin", "twin", .module = "app", .offset = 4}, "twin [#7]'"},
        {{"twin [#7]", "twin [#7]", .offset = 0}, "twin [#7]"},
        {{" a\tb c", " a\tb c", .offset = 0}, "\\x20a\\x09b c"},
    };
    g_autoptr(Profile) profile = profile_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        profile_add_function(profile, &cases[i].function);
    g_autoptr(GPtrArray) labels = labels_new(profile, ROOT_LABEL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ck_assert_str_eq(labels->pdata[i + 1], cases[i].label);
    }
}

SUITE(exports) {
    tcase_add_loop_test(tests, options_shape_the_export, 0, G_N_ELEMENTS(outputs));
    tcase_add_loop_test(tests, an_option_that_a_format_cannot_honour_is_refused, 0,
                        G_N_ELEMENTS(refusals));
    tcase_add_loop_test(tests, binary_formats_refuse_a_terminal, 0, 2);
    tcase_add_test(tests, the_graph_bridges_functions_that_it_leaves_out);
    tcase_add_test(tests, a_wide_name_in_the_graph_loses_its_outer_scopes);
    tcase_add_test(tests, json_holds_the_warnings);
    tcase_add_test(tests, a_label_has_only_as_much_detail_as_makes_it_unique);
}
