// Runs the warm-up and the timed rounds.
#include "report/bench/runner.h"

#include "report/base/error.h"
#include "report/base/figures.h"
#include "report/base/terminal.h"
#include "report/bench/timing.h"
#include "report/launch/diagnosis.h"
#include "report/launch/interruptions.h"
#include "report/model/doubts.h"

enum { LONGEST_REASON = 200, MOST_PROFILE_WARNINGS = 20 };

// What the rounds share.
struct rounds {
    struct runner *runner;
    struct launch_options options;
    bool any_recorded;
    char *why_unrecorded;  // for the first command that recorded nothing
};

void runner_warn(struct runner *runner, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_make_valid(raw);
    if (g_ptr_array_find_with_equal_func(runner->warnings, text, g_str_equal, NULL)) return;
    g_ptr_array_add(runner->warnings, g_steal_pointer(&text));
}

// NULL if the command succeeded. `cause` is launch_run's error, or NULL.
static char *describe_failure(const struct launch *launch, const struct launch_options *options,
                              const GError *cause) {
    if (launch->timed_out) {
        g_autofree char *limit = figure_time(options->timeout_ns);
        return g_strconcat("timed out after ", limit, NULL);
    }
    if (cause) return text_make_valid(cause->message);
    if (child_exit_status(&launch->child) == 0) return NULL;
    g_autofree char *line = enclosure_last_line(&launch->child.enclosure);
    if (!line) return g_strdup(launch->profile->run.ending);
    g_autofree char *clean = terminal_clean(line);
    g_autofree char *short_line = terminal_shorten(clean, LONGEST_REASON);
    return g_strconcat(launch->profile->run.ending, ": ", short_line, NULL);
}

bool runner_launch(struct runner *runner, const struct bench_job *job,
                   struct launch_options options, struct launch *launch, GError **error) {
    options.command = job->words;
    options.clock = clock_named("wall");
    options.symbolizer = runner->symbolizer;
    options.enclosed = true;
    g_autoptr(GError) cause = NULL;
    launch_run(launch, &options, &cause);
    if (!launch->workspace) return fail(error, "%s", cause->message);
    child_release_signals(&launch->child);
    runner->interrupted_by = launch->child.interrupted_by;
    if (!runner->interrupted_by) job->row->failure = describe_failure(launch, &options, cause);
    return true;
}

static void add_timing(struct result_row *row, const char *label, struct timing timing) {
    if (!timing.ran) return;
    struct result_cell *cell = result_row_cell(row, label);
    double time_s = timing.time_ns / NS_PER_SECOND;
    g_array_append_val(cell->times_s, time_s);
    statistics_add(&cell->statistics, time_s, timing.overhead_ns / NS_PER_SECOND);
}

static void add_timings(const struct plan *plan, struct result_row *row,
                        const struct launch *launch) {
    for (guint i = 0; plan->funcs[i]; i++) {
        add_timing(row, plan->results->labels->pdata[i],
                   timing_of_func(launch->profile, plan->funcs[i], plan->within));
    }
    add_timing(row, TOTAL_LABEL,
               timing_of_total(launch->profile, launch_command_ns(launch), plan->within));
    row->runs++;
}

static void note_oddities(struct rounds *rounds, const struct bench_job *job,
                          const struct launch *launch) {
    struct runner *runner = rounds->runner;
    const struct profile *profile = launch->profile;
    g_autofree char *name = job_name(job);
    if (launch->left_processes) {
        runner_warn(runner, "%s left processes running, which were killed and not waited for.",
                    name);
    }
    // Some of these hold a pid, and so are new in every run.
    for (guint i = 0; i < profile->warnings->len; i++) {
        if (job->row->runs > 0 || runner->warnings->len >= MOST_PROFILE_WARNINGS) break;
        runner_warn(runner, "%s", warning_at(profile->warnings, i)->message);
    }
    rounds->any_recorded |= profile->processes->len > 0;
    if (profile->processes->len > 0 || !rounds->options.selection || job->row->runs > 0) return;
    g_autofree char *cause = diagnose_empty_run(job->words[0], launch->workspace->board);
    runner_warn(runner, "No function can be timed in %s: %s.", name, cause);
    if (!rounds->why_unrecorded) rounds->why_unrecorded = g_steal_pointer(&cause);
}

static void note_missing_calls(struct runner *runner, const struct profile *profile) {
    if (runner->missed_calls || !profile_doubts(profile, DOUBT_COUNTS)) return;
    runner->missed_calls = true;
    g_autoptr(GArray) warnings = profile_all_warnings(profile);
    for (guint i = 0; i < warnings->len; i++) {
        runner_warn(runner, "%s", warning_at(warnings, i)->message);
    }
}

static bool run_job(struct rounds *rounds, const struct bench_job *job, bool timed,
                    GError **error) {
    g_auto(Launch) launch = {0};
    if (!runner_launch(rounds->runner, job, rounds->options, &launch, error)) return false;
    if (!runner_succeeded(rounds->runner, job)) return true;
    note_oddities(rounds, job, &launch);
    if (!timed) return true;
    add_timings(rounds->runner->plan, job->row, &launch);
    // The command's own time does not depend on what was recorded.
    if (rounds->options.selection) note_missing_calls(rounds->runner, launch.profile);
    return true;
}

// Every other round runs backwards, so that neither drift nor a warm cache favours one command.
static bool run_round(struct rounds *rounds, uint64_t round, GError **error) {
    struct runner *runner = rounds->runner;
    guint count = runner->plan->jobs->len;
    uint64_t all = ((uint64_t)runner->warmups + runner->runs) * count;
    for (guint i = 0; i < count && !runner->interrupted_by; i++) {
        const struct bench_job *job = plan_job(runner->plan, round % 2 ? count - 1 - i : i);
        if (job->row->failure) continue;
        g_autofree char *name = job_name(job);
        runner->show_progress(round * count + i, all, name);
        if (!run_job(rounds, job, round >= runner->warmups, error)) return false;
    }
    return true;
}

static bool check_matches(const struct rounds *rounds, const char *option, char *const *funcs,
                          GError **error) {
    const struct plan *plan = rounds->runner->plan;
    // The function may be in a program that failed before it was seen.
    bool any_failed = results_count_failures(plan->results) > 0 ||
                      (plan->against && results_count_failures(plan->against) > 0);
    for (; *funcs; funcs++) {
        g_autofree char *miss = selection_explain_miss(rounds->options.selection, *funcs);
        if (!miss) continue;
        if (any_failed) {
            runner_warn(rounds->runner, "%s %s", option, miss);
        } else if (!rounds->any_recorded) {
            return fail(error, "%s '%s' matched no function: %s. Without %s, the total is timed.",
                        option, *funcs, rounds->why_unrecorded, option);
        } else {
            return fail(error, "%s %s", option, miss);
        }
    }
    return true;
}

static bool run_rounds(struct rounds *rounds, GError **error) {
    struct runner *runner = rounds->runner;
    for (uint64_t round = 0; round < (uint64_t)runner->warmups + runner->runs; round++) {
        if (!run_round(rounds, round, error)) return false;
        if (runner->interrupted_by) break;
        if (round == 0 && !(check_matches(rounds, "--watch", runner->plan->funcs, error) &&
                            check_matches(rounds, "--within", runner->plan->within, error))) {
            return false;
        }
    }
    return true;
}

bool runner_measure(struct runner *runner, GError **error) {
    interruptions_hold();  // one that comes between two runs waits for the next launch to read it
    g_autoptr(Selection) selection = selection_new(
        runner->symbolizer,
        (struct function_options){.only = runner->plan->funcs, .sections = runner->plan->within});
    struct rounds rounds = {
        .runner = runner,
        .options = {.folder = g_get_tmp_dir(),
                    .selection = selection,
                    .only = true,
                    .timeout_ns = runner->timeout_ns},
    };
    bool measured = run_rounds(&rounds, error);
    g_free(rounds.why_unrecorded);
    return measured;
}
