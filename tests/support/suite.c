// The test programs' main: runs the registered suites. CK_RUN_SUITE=name picks one.
#include "tests/support/suite.h"

#include <ftw.h>
#include <glib.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// Generous, since it only has to end a test that hangs.
enum { TIME_LIMIT_S = 300 };

static SRunner *runner;
static char *scratch;
static atomic_int *skipped;  // shared, as each test runs in a child process

static void enter_new_folder(void) {
    // The space keeps every test honest about quoting.
    g_autofree char *folder = g_build_filename(scratch, "test XXXXXX", NULL);
    ck_assert_ptr_nonnull(g_mkdtemp_full(folder, 0755));
    ck_assert_int_eq(chdir(folder), 0);
}

TCase *suite_register(const char *name) {
    if (!runner) runner = srunner_create(NULL);
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIME_LIMIT_S);
    tcase_add_checked_fixture(tests, enter_new_folder, NULL);
    suite_add_tcase(suite, tests);
    srunner_add_suite(runner, suite);
    return tests;
}

void skip_test(const char *missing_tool) {
    ck_assert_msg(!g_getenv("CI"), "CI must run this test, but %s is missing", missing_tool);
    fprintf(stderr, "SKIPPED %s: for want of %s\n", tcase_name(), missing_tool);
    atomic_fetch_add(skipped, 1);
    _exit(EXIT_SUCCESS);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int main(void) {
    scratch = g_build_filename(g_get_tmp_dir(), "callprof-tests-XXXXXX", NULL);
    skipped =
        mmap(NULL, sizeof *skipped, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!g_mkdtemp_full(scratch, 0755) || skipped == MAP_FAILED) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    srunner_run_all(runner, CK_ENV);
    int ran = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    if (failed) {
        printf("The tests' files are kept in %s\n", scratch);
    } else {
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
    printf("%d passed, %d failed, %d skipped\n", ran - failed - *skipped, failed, *skipped);
    srunner_free(runner);
    return failed || !ran ? EXIT_FAILURE : EXIT_SUCCESS;
}
