// Tests that a gate passes, and that counts are called exact, only on evidence.
#include "report/model/doubts.h"
#include "report/store/schema.h"
#include "report/store/store.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define UNSEEN "ended by a signal, _exit or exec"

// What is not given is as in a run that went well.
struct facts {
    const char *ending, *child_ending, *clock;
    enum warning_kind warning;
    bool only;
};

static void save(struct facts facts, const char *folder) {
    struct profile *profile = profile_new();
    const char *ending = facts.ending ? facts.ending : "exited 0";
    const char *child_ending = facts.child_ending ? facts.child_ending : "exited 0";
    profile_set_run(profile, &(struct run){"./app", ending, facts.clock ? facts.clock : "wall",
                                           .only = facts.only});
    profile_add_process(profile,
                        &(struct process){40, NO_RANK, "node", "./app", ending, .wall_ns = 9});
    profile_add_process(
        profile, &(struct process){41, NO_RANK, "node", "./app", child_ending, .wall_ns = 9});
    struct thread *thread = profile_add_thread(profile, 0, 40, "app");
    for (int i = 0; i < (facts.only ? 1 : 2); i++) {
        const char *name = i ? "other" : "chosen";
        uint32_t id = profile_add_function(
            profile, &(struct function){name, name, name, "", 0, "app", "0a", .offset = i});
        struct edge edge = {NO_FUNCTION, id, 5, 100, 10, 5, 100, 5, .primitive_ns = 100};
        g_array_append_val(thread->edges, edge);
    }
    if (facts.warning) profile_warn(profile, facts.warning, "Trouble %d.", facts.warning);
    sample_save(profile, folder);
}

// The counts and times are equal, so only the evidence decides.
static const struct {
    struct facts old, new;
    const char *options;
    int status;
    const char *message;
} gates[] = {
    {{0}, {.warning = WARNING_LOST_PROCESSES}, "", 2, "new profile has a warning"},
    {{.warning = WARNING_LEFT_RUNNING}, {0}, "", 2, "old profile has a warning"},
    {{0}, {.warning = WARNING_MISSING_SYMBOLS}, "", 0, "Passed"},
    {{0}, {.warning = WARNING_UNOBSERVED_ENDING}, "", 0, "Passed"},
    {{0}, {.warning = WARNING_UNOBSERVED_ENDING}, "--metric tottime", 2, "doubts its times"},
    {{0}, {.warning = WARNING_OPEN_PHASE}, "--metric tottime", 0, "Passed"},
    {{0}, {.clock = "cpu"}, "", 0, "Passed"},
    {{0}, {.clock = "cpu"}, "--metric cumtime", 2, "different clocks"},
    {{0}, {.only = true}, "", 2, "taken with --only"},
    {{0}, {.only = true}, "--match chosen", 0, "Passed"},
    {{0}, {.ending = "exited 1"}, "", 2, "the new run exited 1, unlike"},
    {{0}, {.ending = "is still running"}, "", 2, "is still running, unlike"},
    {{.ending = "exited 1"}, {.ending = "exited 1"}, "", 0, "Passed"},
    {{.ending = "was killed by SIGTERM"}, {.ending = "was killed by SIGTERM"}, "", 0, "Passed"},
    {{.ending = "was killed by SIGSEGV"}, {.ending = "was killed by SIGSEGV"}, "", 2, "cut short"},
    {{0}, {.child_ending = UNSEEN}, "", 2, "such as 41"},
    {{.child_ending = UNSEEN}, {.child_ending = "exited 3"}, "", 0, "Passed"},
};

START_TEST(a_gate_without_evidence_has_no_verdict) {
    save(gates[_i].old, "old");
    save(gates[_i].new, "new");
    struct outcome outcome =
        shell("callprof diff old new --fail-above 2%% --format markdown %s", gates[_i].options);
    ck_assert_int_eq(outcome.status, gates[_i].status);
    assert_contains(outcome.err, gates[_i].message);
    assert_contains(outcome.out, gates[_i].message);
}

START_TEST(counts_are_called_exact_only_while_nothing_doubts_them) {
    save((struct facts){.warning = WARNING_MISSING_SYMBOLS}, "whole");
    save((struct facts){.warning = WARNING_LOST_PROCESSES}, "part");
    assert_contains(shell_ok("callprof report whole"), "counts are exact");
    shell_ok("callprof report whole part --format profile -o merged");
    assert_lacks(shell_ok("callprof report merged"), "counts are exact");
}

static const struct warning first_warnings[] = {
    {WARNING_MISSING_SYMBOLS,
     "/a b has no debug information, so files and lines are missing; build with -g"},
    {WARNING_LOST_PROCESSES,
     "The calls of 1 process(es) are lost, for want of a record file: File too large."},
    {WARNING_OPEN_SECTION, "2 sections were left open in process 7, and ended with it."},
    {WARNING_UNMATCHED_FUNC, "--only 'pars' matched no function; did you mean parse?"},
};

START_TEST(a_warning_of_version_1_is_known_by_its_message) {
    shell_ok("cp \"$SOURCE/tests/fixtures/profile.db\" . && chmod u+w profile.db");
    g_autoptr(sqlite3) database = NULL;
    ck_assert_int_eq(sqlite3_open("profile.db", &database), SQLITE_OK);
    char *sql =
        sqlite3_mprintf("INSERT INTO warnings (message) VALUES ('%q')", first_warnings[_i].message);
    ck_assert_int_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_free(sql);
    g_autoptr(Profile) profile = store_read("profile.db", 0, NULL);
    ck_assert_int_eq(warning_at(profile->warnings, 0)->kind, first_warnings[_i].kind);
}

SUITE(evidence) {
    tcase_add_loop_test(tests, a_gate_without_evidence_has_no_verdict, 0, G_N_ELEMENTS(gates));
    tcase_add_test(tests, counts_are_called_exact_only_while_nothing_doubts_them);
    tcase_add_loop_test(tests, a_warning_of_version_1_is_known_by_its_message, 0,
                        G_N_ELEMENTS(first_warnings));
}
