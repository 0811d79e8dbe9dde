// `callprof diff`: compares two profiles, and can fail on a rise.
#include <math.h>
#include <signal.h>

#include "report/base/error.h"
#include "report/base/terminal_filter.h"
#include "report/commands/commands.h"
#include "report/commands/destination.h"
#include "report/commands/environment.h"
#include "report/commands/format_table.h"
#include "report/commands/hide_option.h"
#include "report/commands/inputs.h"
#include "report/commands/message.h"
#include "report/commands/options.h"
#include "report/compare/caller_changes.h"
#include "report/compare/difference_report.h"
#include "report/compare/verdict.h"

static const struct usage usage = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary =
        "Shows how each function's calls and times changed between two profiles, largest\n"
        "change first. OLD and NEW are what 'callprof report' takes as a PATH.",
    .examples =
        "  callprof diff before after\n"
        "  callprof diff before after --metric ncalls --fail-above 2% --min-calls 100\n"
        "  callprof diff before after --metric ncalls --by caller\n"
        "  callprof diff before after --format markdown --top 10 -o comment.md\n"
        "  callprof diff before after --format html -o diff.html\n",
};

// The command line; what was not given is NULL.
struct arguments {
    GStrv paths, hide;
    char *metric_text, *threshold_text, *format_text, *top_text, *output, *match, *min_calls_text,
        *by;
    gboolean decimal_comma;
    // What the texts above mean.
    enum measure metric;
    struct gate_rule rule;
    bool by_caller;
    const struct format *format;
    uint32_t top;
};

static void arguments_clear(struct arguments *given) {
    g_strfreev(given->paths);
    g_strfreev(given->hide);
    g_free(given->metric_text);
    g_free(given->threshold_text);
    g_free(given->format_text);
    g_free(given->top_text);
    g_free(given->output);
    g_free(given->match);
    g_free(given->min_calls_text);
    g_free(given->by);
}

typedef struct arguments Arguments;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static void parse_arguments(struct arguments *given, int argc, char **argv) {
    g_autofree char *formats = format_names(FOR_DIFF, LIST_HELP);
    g_autofree char *metrics = metrics_describe(MEASURE_TOTTIME);
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_STRING, &given->metric_text, metrics, "COLUMN"},
        {"fail-above", 0, 0, G_OPTION_ARG_STRING, &given->threshold_text,
         "Exit 1 on a larger rise; by default in ncalls", "2%"},
        {"min-calls", 0, 0, G_OPTION_ARG_STRING, &given->min_calls_text,
         "The gate passes over rises of fewer calls", "N"},
        {"by", 0, 0, G_OPTION_ARG_STRING, &given->by, "A row for each caller and callee", "caller"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &given->format_text, formats, "F"},
        {"output", 'o', 0, G_OPTION_ARG_STRING, &given->output, "Write here", "FILE"},
        {"top", 0, 0, G_OPTION_ARG_STRING, &given->top_text,
         "Only the N largest changes; 0 for all", "N"},
        {"match", 0, 0, G_OPTION_ARG_STRING, &given->match,
         "Show and judge only names that hold TEXT", "TEXT"},
        {"hide", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->hide, HIDE_OPTION_HELP, "TEXT"},
        {"decimal-comma", 0, 0, G_OPTION_ARG_NONE, &given->decimal_comma,
         "In CSV, write 0,25 and put ; between fields", NULL},
        G_OPTION_ENTRY_NULL,
    };
    given->paths = options_parse(&usage, entries, argc, argv);
    given->decimal_comma |= environment_flag("CALLPROF_DECIMAL_COMMA");
}

static bool choose_format(struct arguments *given, GError **error) {
    given->format = format_find(FOR_DIFF, given->format_text);
    if (given->format) return true;
    g_autofree char *names = format_names(FOR_DIFF, LIST_CHOICES);
    return fail(error, "there is no format '%s'; choose %s", given->format_text, names);
}

static bool choose_threshold(struct arguments *given, GError **error) {
    double percent = 0;
    if (!option_percent("--fail-above", given->threshold_text, &percent, error)) return false;
    given->rule.threshold = (uint64_t)llround(percent * THRESHOLD_UNITS_PER_PERCENT);
    return true;
}

static bool choose_min_calls(struct arguments *given, GError **error) {
    uint32_t count = 0;
    if (!option_count("--min-calls", given->min_calls_text, &count, error)) return false;
    given->rule.min_calls = count;
    if (!given->threshold_text)
        return fail(error, "--min-calls is for a gate; add --fail-above 2%%");
    return !measures[given->metric].is_time ||
           fail(error, "--min-calls is for a gate on calls, not on %s",
                measures[given->metric].name);
}

static bool choose_rows(struct arguments *given, GError **error) {
    given->by_caller = g_ascii_strcasecmp(given->by, "caller") == 0;
    if (!given->by_caller) return fail(error, "--by needs caller, not '%s'", given->by);
    return measures[given->metric].places & IN_CALLERS ||
           fail(error, "--by caller cannot show %s, which is not kept for each caller",
                measures[given->metric].name);
}

static bool interpret(struct arguments *given, GError **error) {
    if (g_strv_length(given->paths) != 2) return fail(error, "name two profiles, OLD and NEW");
    if (given->output && !*given->output) return fail(error, "-o needs a name");
    given->metric = given->threshold_text ? MEASURE_NCALLS : MEASURE_TOTTIME;
    return choose_format(given, error) && hide_option_check(given->hide, error) &&
           (!given->metric_text || metric_parse(given->metric_text, &given->metric, error)) &&
           (!given->top_text || option_count("--top", given->top_text, &given->top, error)) &&
           (!given->threshold_text || choose_threshold(given, error)) &&
           (!given->min_calls_text || choose_min_calls(given, error)) &&
           (!given->by || choose_rows(given, error));
}

static bool write_report(const struct arguments *given, const struct difference *difference,
                         GPtrArray *verdict, GError **error) {
    g_autoptr(OutputFile) file = destination_open(given->output, error);
    if (!file) return false;
    g_autoptr(GArray) by_caller = given->by_caller ? caller_changes_new(difference, true) : NULL;
    struct difference_report report = {
        .difference = difference,
        .names = {given->paths[OLD], given->paths[NEW]},
        .top = given->top,
        .decimal_comma = given->decimal_comma,
        .by_caller = by_caller,
        .verdict = verdict,
    };
    if (!given->top_text && given->format->fits_screen) {
        report.top = destination_usual_rows(file);
    }
    FILE *out = format_stream(given->format, file->stream);
    bool written = true;
    if (given->format->write_difference_page) {
        written = given->format->write_difference_page(out, &report, error);
    } else {
        given->format->write_difference(out, &report);
    }
    terminal_filter_close(out, file->stream);
    return written && output_file_commit(file, error);
}

static void print_messages(const char *prefix, const GPtrArray *lines) {
    for (guint i = 0; lines && i < lines->len; i++) {
        message("%s%s", prefix, (const char *)lines->pdata[i]);
    }
}

static int compare(const struct arguments *given, const struct profile *old,
                   const struct profile *new) {
    g_autoptr(Difference) difference = difference_new(old, new, given->metric, given->match);
    g_autoptr(GError) no_verdict = NULL;
    g_autoptr(Gate) gate =
        given->threshold_text ? gate_judge(difference, given->rule, &no_verdict) : NULL;
    g_autoptr(GPtrArray) verdict = gate ? verdict_describe(difference, gate) : NULL;
    if (no_verdict) {
        verdict = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(verdict, text_make_valid(no_verdict->message));
    }
    g_autoptr(GError) error = NULL;
    if (!write_report(given, difference, verdict, &error)) return message_unusable(error);
    print_messages("warning: ", difference->warnings);
    print_messages("", verdict);
    if (no_verdict) return STATUS_UNUSABLE;
    return gate && gate->offenders->len > 0 ? STATUS_CHECK_FAILED : STATUS_OK;
}

static struct profile *load(const struct arguments *given, enum side side, GError **error) {
    struct input_options options = {.with_paths = given->hide || given->format->needs_paths,
                                    .one_section = true};
    return inputs_load_and_finish((const char *const[]){given->paths[side], NULL}, options,
                                  given->decimal_comma, error);
}

int command_diff(int argc, char **argv) {
    g_auto(Arguments) given = {0};
    parse_arguments(&given, argc, argv);
    g_autoptr(GError) error = NULL;
    if (!interpret(&given, &error)) return usage_error(&usage, "%s", error->message);
    signal(SIGXFSZ, SIG_IGN);  // so that a file size limit fails the write, which is reported
    g_autoptr(Profile) old = load(&given, OLD, &error);
    g_autoptr(Profile) new = old ? load(&given, NEW, &error) : NULL;
    if (!new) return message_unusable(error);
    hide_option_apply(given.hide, (struct profile *[]){old, new}, 2);
    return compare(&given, old, new);
}
