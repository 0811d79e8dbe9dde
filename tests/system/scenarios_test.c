// Makes a test of each scenario in tests/programs/scenarios/, for each variant. scenario.h there
// says how to write one. SCENARIOS='*longjmp*gcc -O2*' picks some by their tests' names.
#include "tests/support/profile_checks.h"
#include "tests/support/suite.h"
#include "tests/support/variant.h"

enum { STATUS_SKIPPED = 77, STATUS_SIGNAL_BASE = 128 };

static const struct program {
    const char *source, *flags;
} programs[] = {
    {"calls.c", "-fPIC"},
    {"registers.c", ""},
    {"jumps.c", ""},
    {"jumps.c", "-fno-asynchronous-unwind-tables -fno-unwind-tables -DNO_UNWIND_TABLES"},
    {"exceptions.cpp", ""},
    {"coroutines.c", ""},
    {"stacks.c", ""},
    {"signals.c", ""},
    {"interruptions.c", ""},
    {"threads.c", ""},
    {"processes.c", ""},
    {"confinement.c", ""},
    {"own_libc.c", "-fno-builtin"},
    {"endings.c", ""},
};

struct scenario {
    const struct program *program;
    const char *name;
    int variant;
};

static GArray *scenarios;

static void assert_ending(int status) {
    const char *ending = status > STATUS_SIGNAL_BASE
                             ? keep(g_strconcat("was killed by SIG",
                                                sigabbrev_np(status - STATUS_SIGNAL_BASE), NULL))
                             : keep(g_strdup_printf("exited %d", status));
    ck_assert_str_eq(query_text("prof", "SELECT ending FROM run"), ending);
}

static void assert_expected(const char *options, const char *expectations) {
    if (strstr(options, "--fast")) {
        assert_counted_profile("prof", expectations);
    } else if (strstr(options, "--throttle")) {
        assert_throttled_profile("prof", expectations);
    } else if (strstr(options, "sampled")) {
        // Most scenarios are over so soon that a busy machine may give the sampler no turn.
        g_auto(GStrv) pieces = g_strsplit(expectations, "warnings=", -1);
        assert_profile("prof", keep(g_strjoinv("other_warnings=", pieces)));
    } else {
        assert_profile("prof", expectations);
    }
}

static void run_scenario(int index) {
    const struct scenario *scenario = &g_array_index(scenarios, struct scenario, index);
    variant_build(scenario->variant,
                  keep(g_strconcat("scenarios/", scenario->program->source, NULL)),
                  scenario->program->flags, "app");
    struct outcome outcome =
        variant_run(scenario->variant, keep(g_strconcat("./app ", scenario->name, NULL)));
    if (outcome.status == STATUS_SKIPPED) skip_test(outcome.out);

    const char *expectations = outcome.out;
    int status = 0;
    if (g_str_has_prefix(expectations, "status=")) {
        status = (int)strtol(expectations + strlen("status="), (char **)&expectations, 10);
    }
    ck_assert_msg(outcome.status == status, "exited %d: %.1000s", outcome.status, outcome.err);
    assert_contains(expectations, ">");
    assert_ending(status);
    const char *options = variants[scenario->variant].options;
    if (!strstr(options, "--fast")) assert_totals_are_evened_out("prof");
    assert_expected(options, expectations);
    if (!strstr(expectations, "evened_out=")) assert_profile("prof", "evened_out=0");
    if (!strstr(expectations, "lost=")) assert_expected(options, "lost=0 warnings=0");
}

static void add_scenario(TCase *tests, struct scenario scenario) {
    const struct variant *variant = &variants[scenario.variant];
    const char *name =
        keep(g_strjoin(" ", scenario.name, variant->c, variant->flags, scenario.program->flags,
                       variant->options, variant->after_inlining ? "after inlining" : NULL, NULL));
    const char *pattern = g_getenv("SCENARIOS");
    if (pattern && !g_pattern_match_simple(pattern, name)) return;
    TTest test = {name, run_scenario, __FILE__, __LINE__};
    int index = (int)scenarios->len;
    g_array_append_val(scenarios, scenario);
    tcase_add_loop_test(tests, (const TTest *)keep(g_memdup2(&test, sizeof test)), index,
                        index + 1);
}

static void add_program(TCase *tests, const struct program *program) {
    bool emulating = g_getenv("LIBCALLPROF_AARCH64") != NULL;
    g_autofree char *path =
        g_build_filename(SOURCE_FOLDER, "tests/programs/scenarios", program->source, NULL);
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error)) g_error("%s", error->message);
    g_autoptr(GRegex) heading =
        g_regex_new(emulating ? "^SCENARIO\\((\\w+)" : "^(?:NATIVE_)?SCENARIO\\((\\w+)",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (bool found = g_regex_match(heading, text, 0, &match); found;
         found = g_match_info_next(match, NULL)) {
        const char *name = keep(g_match_info_fetch(match, 1));
        for (int variant = 0; variant < variant_count; variant++) {
            if (variants[variant].emulated != emulating) continue;
            add_scenario(tests, (struct scenario){program, name, variant});
        }
    }
}

SUITE(scenarios) {
    scenarios = g_array_new(FALSE, FALSE, sizeof(struct scenario));
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) add_program(tests, &programs[i]);
}
