// `callprof bench`: repeated runs, regression verdicts and parameter sweeps.
#include <sys/stat.h>
#include <unistd.h>

#include "report/base/terminal_filter.h"
#include "report/bench/baseline.h"
#include "report/bench/baseline_fit.h"
#include "report/bench/full_profiles.h"
#include "report/commands/bench_options.h"
#include "report/commands/commands.h"
#include "report/commands/destination.h"
#include "report/commands/environment.h"
#include "report/commands/message.h"
#include "report/commands/progress.h"
#include "report/launch/interruptions.h"

// Finds out before the runs, which may take hours, that their results have somewhere to go.
static bool check_destinations(const struct bench_options *options, GError **error) {
    if (options->folder &&
        (g_mkdir_with_parents(options->folder, 0777) != 0 || access(options->folder, W_OK) != 0)) {
        return fail_to_write(error, options->folder);
    }
    if (!options->save) return true;
    g_autoptr(OutputFile) trial = destination_open(options->save, error);
    return trial != NULL;
}

static bool is_same_file(const char *one, const char *other) {
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// NULL when there is no reason.
static const char *reason_not_to_save(const struct bench_options *options,
                                      const struct bench_report *report) {
    if (report->interrupted) return "the runs were interrupted";
    if (report->missed_calls) return "calls are missing from a timed run";
    if (results_count_failures(report->results) == report->results->rows->len) {
        return "every command failed";
    }
    // Otherwise a second try would pass, against the very times that failed.
    if (options->baseline && is_same_file(options->baseline, options->save) &&
        !bench_report_pass(report)) {
        return "it is the baseline that this run did not pass against; to accept the new times, "
               "leave "
               "out --baseline";
    }
    return NULL;
}

static bool save_baseline(const struct bench_options *options, const struct bench_report *report,
                          GError **error) {
    const char *reason = reason_not_to_save(options, report);
    if (reason) {
        message("did not write %s: %s", options->save, reason);
        return true;
    }
    g_autoptr(OutputFile) file = destination_open(options->save, error);
    if (!file) return false;
    g_autoptr(json_t) document = baseline_document(report->results);
    baseline_print(file->stream, document);
    return output_file_commit(file, error);
}

// The times are shown even if the baseline cannot be saved, and saved even if nobody reads them.
static int report_findings(const struct bench_options *options, const struct bench_report *report) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    FILE *filter = format_stream(options->format, stdout);
    options->format->write_bench(filter, report);
    terminal_filter_close(filter, stdout);
    int status = status_after_flush(bench_report_fails(report) ? STATUS_CHECK_FAILED : STATUS_OK);
    for (guint i = 0; i < report->warnings->len; i++) {
        message("warning: %s", (const char *)report->warnings->pdata[i]);
    }
    g_autoptr(GError) error = NULL;
    if (options->save && !save_baseline(options, report, &error)) return message_unusable(error);
    const char *gap = bench_report_gap(report);
    if (status == STATUS_OK && gap) {
        message("no verdict, as %s", gap);
        return STATUS_UNUSABLE;
    }
    return status;
}

static int benchmark(const struct bench_options *options, const struct results *baseline,
                     GPtrArray *warnings) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    struct runner runner = {
        .plan = options->plan,
        .symbolizer = symbolizer,
        .runs = options->runs,
        .warmups = options->warmups,
        .timeout_ns = options->timeout_ns,
        .show_progress = progress_show_bar,
        .warnings = warnings,
    };
    bool measured = runner_measure(&runner, &error);
    if (measured && options->folder) {
        full_profiles_write(&runner, options->folder, options->decimal_comma, &error);
    }
    progress_hide();
    if (!measured) return message_unusable(error);

    struct bench_report report = {
        .results = options->plan->results,
        .reference = baseline ? baseline : options->plan->against,
        .from_baseline = baseline != NULL,
        .sweep = options->plan->sweep,
        .thresholds = options->thresholds,
        .paired = options->paired,
        .strict = options->strict,
        .warnings = warnings,
        .interrupted = runner.interrupted_by != 0,
        .missed_calls = runner.missed_calls,
        .decimal_comma = options->decimal_comma,
    };
    int status = report_findings(options, &report);
    if (error) status = message_unusable(error);
    return interruptions_obey(runner.interrupted_by, status);
}

int command_bench(int argc G_GNUC_UNUSED, char **argv) {
    g_auto(BenchOptions) options = {0};
    if (!bench_options_parse(&options, argv)) return STATUS_UNUSABLE;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Results) baseline = options.baseline ? baseline_read(options.baseline, &error) : NULL;
    if (baseline) {
        baseline_check_fit(baseline, options.baseline, options.plan->results, warnings, &error);
    }
    if (error || !check_destinations(&options, &error)) return message_unusable(error);
    return benchmark(&options, baseline, warnings);
}
