// Reads baselines as callprof writes them, as editors save them, and damaged.
#include "report/bench/baseline.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define FIXTURE SOURCE_FOLDER "/tests/fixtures/baseline.json"

static const char *const resavings[] = {
    "cat",
    "sed 's/$/\\r/'",
    "sed '1s/^/\\xef\\xbb\\xbf/'",
    "sed 's/^ *//' | tr -d '\\n'",
    "sed 's/\"runs\": 10/\"runs\": 10.0/'",
    "python3 -m json.tool --sort-keys --tab",
};

START_TEST(version_1_reads_the_same_however_it_was_saved) {
    shell_ok("cat '" FIXTURE "' | %s >saved.json", resavings[_i]);
    g_autoptr(Results) baseline = baseline_read("saved.json", NULL);
    ck_assert_ptr_nonnull(baseline);
    g_autoptr(Results) wanted = results_new();
    const struct result_row *row = results_counterpart(
        baseline, results_add_row(wanted, "small", (char *[]){"format=h5", "workers=4", NULL}, ""));
    const struct statistics *compile = result_row_statistics(row, "compile");
    ck_assert_uint_eq(compile->count, 10);
    ck_assert_double_eq(compile->mean_s, 0.41);
    ck_assert_double_eq(compile->deviation_s, 0.02);
    ck_assert_double_eq(compile->overhead_s, 1.5e-6);
    ck_assert_uint_eq(result_row_statistics(row, "link")->count, 0);
    ck_assert_str_eq(results_row(baseline, 1)->failure, "exited 1: no such format");
    ck_assert_str_eq(baseline->machine.facts[MACHINE_HOST], "builder");
}

START_TEST(what_is_read_is_written_back_unchanged) {
    g_autoptr(Results) baseline = baseline_read(FIXTURE, NULL);
    g_autoptr(json_t) document = baseline_document(baseline);
    FILE *out = fopen("again.json", "w");
    baseline_print(out, document);
    fclose(out);
    ck_assert_str_eq(read_file("again.json"), read_file(FIXTURE));
}

static const char *const damages[][2] = {
    {"head -c 0", "is empty"},
    {"head -n 5", "is damaged: line 6 is not JSON"},
    {"iconv -t UTF-16", "UTF-16"},
    {"sed s/callprof-bench/other/", "is not a baseline"},
    {"sed 's/\"version\": 1/\"version\": 2/;s/rows/lines/'", "newer callprof: it has version 2"},
    {"sed s/0.41/-1/", "row 1: cell \"compile\": \"mean_s\" must be a number"},
    {"sed 's/0.02,/null,/'", "\"stddev_s\" must be a number"},
    {"sed 's/\"runs\": 0/\"runs\": 0.5/'", "row 2: \"runs\" must be a whole number"},
    {"sed 's/\"pt\"/\"h5\"/'", "row 2: an earlier row has the same"},
    {"sed s/link/compile/", "duplicate"},
    {"{ echo '['; yes '[],' | head -n 1000001; }", "longer than the 2000000 values"},
    {"sed s/host/name/", "\"host\" must be a text"},
};

START_TEST(damage_is_named) {
    shell_ok("%s <'" FIXTURE "' >saved.json", damages[_i][0]);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(baseline_read("saved.json", &error));
    assert_contains(error->message, "saved.json is ");
    assert_contains(error->message, damages[_i][1]);
}

START_TEST(any_changed_byte_gives_results_or_an_error) {
    g_autofree char *bytes = g_strdup(read_file(FIXTURE));
    size_t size = strlen(bytes);
    for (size_t i = 0; i < size; i++) {
        bytes[i] ^= 1;
        g_autoptr(GError) error = NULL;
        g_autoptr(Results) baseline = baseline_parse(bytes, size, &error);
        ck_assert(!baseline != !error);
        bytes[i] ^= 1;
    }
}

SUITE(bench_baseline) {
    tcase_add_loop_test(tests, version_1_reads_the_same_however_it_was_saved, 0,
                        G_N_ELEMENTS(resavings));
    tcase_add_test(tests, what_is_read_is_written_back_unchanged);
    tcase_add_loop_test(tests, damage_is_named, 0, G_N_ELEMENTS(damages));
    tcase_add_test(tests, any_changed_byte_gives_results_or_an_error);
}
