// The test programs' main: runs the registered suites. CK_RUN_SUITE='name ...' picks some.
//
// Check runs one test at a time, so there is a worker for each processor, or TEST_JOBS of them.
// Every worker goes through every test, and runs those that no other has taken yet.
#include "tests/support/suite.h"

#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Generous, since it only has to end a test that hangs.
enum { TIME_LIMIT_S = 300 };

// Shared by the workers, and by the child process in which each test runs.
struct progress {
    atomic_int taken, failed, skipped, workers_done;
    _Atomic int64_t began_us;
};

struct suite {
    const char *name;
    SRunner *runner;
    struct progress *progress;
};

static GList *suites;
static char *scratch;
static int worker_count;

// Each worker has its own.
static const struct suite *current;
static int *tests_seen;

static void *shared_zeros(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) g_error("mmap: %s", g_strerror(errno));
    return memory;
}

static void leave_unless_free(void) {
    int place = (*tests_seen)++;
    if (!atomic_compare_exchange_strong(&current->progress->taken, &place, place + 1)) {
        _exit(EXIT_SUCCESS);
    }
    if (place == 0) current->progress->began_us = g_get_monotonic_time();
}

static void enter_new_folder(void) {
    // The space keeps every test honest about quoting.
    g_autofree char *folder = g_build_filename(scratch, "test XXXXXX", NULL);
    ck_assert_ptr_nonnull(g_mkdtemp_full(folder, 0755));
    ck_assert_int_eq(chdir(folder), 0);
}

TCase *suite_register(const char *name) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIME_LIMIT_S);
    tcase_add_checked_fixture(tests, leave_unless_free, NULL);
    tcase_add_checked_fixture(tests, enter_new_folder, NULL);
    Suite *checks = suite_create(name);
    suite_add_tcase(checks, tests);
    struct suite suite = {name, srunner_create(checks), shared_zeros(sizeof(struct progress))};
    suites = g_list_append(suites, g_memdup2(&suite, sizeof suite));
    return tests;
}

void skip_test(const char *missing_tool) {
    ck_assert_msg(!g_getenv("CI"), "CI must run this test, but %s is missing", missing_tool);
    fprintf(stderr, "SKIPPED %s: for want of %s\n", tcase_name(), missing_tool);
    current->progress->skipped++;
    _exit(EXIT_SUCCESS);
}

// Only Check knows a failed test's name and round. Its first line is left out, as that counts the
// tests of other workers as passed.
static void print_failures(SRunner *runner) {
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *output = stdout;
    stdout = open_memstream(&text, &size);
    srunner_print(runner, CK_NORMAL);
    fclose(stdout);
    stdout = output;
    fputs(strchr(text, '\n') + 1, stdout);
}

static void run_share_of(const struct suite *suite) {
    struct progress *progress = suite->progress;
    current = suite;
    *tests_seen = 0;
    srunner_run(suite->runner, suite->name, suite->name, CK_SILENT);
    progress->failed += srunner_ntests_failed(suite->runner);
    print_failures(suite->runner);
    if (++progress->workers_done == worker_count && progress->taken) {
        printf("%-6s %-20s %5d tests %7.1f s\n", progress->failed ? "FAILED" : "ok", suite->name,
               progress->taken, (double)(g_get_monotonic_time() - progress->began_us) / 1e6);
    }
    fflush(stdout);
}

static void work(const GPtrArray *chosen) {
    tests_seen = shared_zeros(sizeof *tests_seen);
    for (guint i = 0; i < chosen->len; i++) run_share_of(chosen->pdata[i]);
}

// This process is one of the workers. False if another did not get to its end.
static bool run_workers(const GPtrArray *chosen) {
    g_autofree pid_t *others = g_new0(pid_t, worker_count);
    for (int i = 1; i < worker_count; i++) {
        others[i] = fork();
        if (others[i] < 0) g_error("fork: %s", g_strerror(errno));
        if (others[i] > 0) continue;
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        work(chosen);
        _exit(EXIT_SUCCESS);
    }
    work(chosen);
    bool whole = true;
    for (int i = 1; i < worker_count; i++) {
        int status = -1;
        if (waitpid(others[i], &status, 0) < 0 || status != 0) whole = false;
    }
    return whole;
}

static int compare_name(const void *suite, const void *name) {
    return strcmp(((const struct suite *)suite)->name, name);
}

// NULL after a message, if a name is unknown.
static GPtrArray *choose_suites(void) {
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_auto(GStrv) names = g_strsplit_set(g_getenv("CK_RUN_SUITE") ?: "", " ,", -1);
    for (char **name = names; *name; name++) {
        if (!**name) continue;
        const GList *found = g_list_find_custom(suites, *name, compare_name);
        if (!found) {
            fprintf(stderr, "%s has no suite called %s\n", program_invocation_short_name, *name);
            return NULL;
        }
        if (!g_ptr_array_find(chosen, found->data, NULL)) g_ptr_array_add(chosen, found->data);
    }
    if (!chosen->len) {
        for (const GList *each = suites; each; each = each->next) {
            g_ptr_array_add(chosen, each->data);
        }
    }
    return g_steal_pointer(&chosen);
}

// 0 after a message, if TEST_JOBS is wrong.
static int choose_worker_count(void) {
    // With CK_FORK=no, for a debugger, a worker that left a test would end.
    if (srunner_fork_status(((struct suite *)suites->data)->runner) == CK_NOFORK) return 1;
    const char *text = g_getenv("TEST_JOBS");
    if (!text || !*text) return (int)g_get_num_processors();
    guint64 count = 0;
    g_autoptr(GError) error = NULL;
    if (!g_ascii_string_to_unsigned(text, 10, 1, 1024, &count, &error)) {
        fprintf(stderr, "TEST_JOBS: %s\n", error->message);
    }
    return (int)count;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int main(void) {
    g_autoptr(GPtrArray) chosen = choose_suites();
    worker_count = choose_worker_count();
    if (!chosen || !worker_count) return EXIT_FAILURE;
    scratch = g_build_filename(g_get_tmp_dir(), "callprof-tests-XXXXXX", NULL);
    if (!g_mkdtemp_full(scratch, 0755)) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    int ran = 0;
    int failed = 0;
    int skipped = 0;
    if (!run_workers(chosen)) {
        printf("A worker died, so the test that it was running counts as failed\n");
        failed++;
    }
    for (guint i = 0; i < chosen->len; i++) {
        const struct suite *suite = chosen->pdata[i];
        ran += suite->progress->taken;
        failed += suite->progress->failed;
        skipped += suite->progress->skipped;
    }
    if (failed) {
        printf("The tests' files are kept in %s\n", scratch);
    } else {
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
    printf("%d passed, %d failed, %d skipped\n", ran - failed - skipped, failed, skipped);
    return failed || !ran ? EXIT_FAILURE : EXIT_SUCCESS;
}
