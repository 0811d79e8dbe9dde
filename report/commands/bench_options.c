// Parses and checks the options of `callprof bench`.
#include "report/commands/bench_options.h"

#include <string.h>

#include "report/base/error.h"
#include "report/commands/environment.h"
#include "report/commands/options.h"

enum { DEFAULT_RUNS = 10, DEFAULT_WARMUPS = 1, DEFAULT_SIGMA = 2, LARGEST_SIGMA = 1000 };

static const struct usage usage = {
    .name = "bench",
    .operands = "(-- COMMAND ... | --workload NAME='COMMAND' ...)",
    .summary =
        "Times repeated runs, with hooks on the watched functions alone, and exits 1 if one is\n"
        "slower than its reference or fails. Commands run without a shell, and in silence.\n"
        "FUNC is a function's name, its tail after a ::, or its whole signature.",
    .examples =
        "  callprof bench --watch compile --save base.json -- ./app input.txt\n"
        "  callprof bench --watch compile --baseline base.json -- ./app input.txt\n"
        "  callprof bench --against 'old/app input.txt' -- new/app input.txt\n"
        "  callprof bench --workload small='./app a.txt' --workload large='./app b.txt'\n"
        "  callprof bench -L workers 0,4,8 -L format h5,pt -- ./load {workers} data.{format}\n",
    .takes_command = true,
};

// The options that need more work, as they were typed; what was not given is NULL.
struct arguments {
    struct plan_request request;
    char *runs, *warmups, *timeout, *sigma, *min_change, *format;
};

static void arguments_clear(struct arguments *given) {
    struct plan_request *request = &given->request;
    GStrv lists[] = {request->command,    request->workloads, request->against,
                     request->parameters, request->watches,   request->within};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_strfreev(lists[i]);
    char *texts[] = {given->runs,  given->warmups,    given->timeout,
                     given->sigma, given->min_change, given->format};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
}

typedef struct arguments Arguments;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static bool is_among(const char *word, const char *one, const char *other) {
    return g_str_equal(word, one) || g_str_equal(word, other);
}

// GOption gives an option one word, so the two of `-L NAME V1,V2` are joined by an `=`.
static GStrv join_parameter_lists(char **argv) {
    g_autoptr(GStrvBuilder) joined = g_strv_builder_new();
    g_strv_builder_add(joined, *argv++);
    while (*argv && **argv == '-' && !g_str_equal(*argv, "--")) {
        const char *option = *argv++;
        g_strv_builder_add(joined, option);
        bool stands_alone = strchr(option, '=') || is_among(option, "-h", "--help") ||
                            is_among(option, "--decimal-comma", "--strict");
        if (stands_alone || !*argv) continue;
        const char *value = *argv++;
        bool takes_two = is_among(option, "-L", "--parameter-list") && !strchr(value, '=');
        const char *values = takes_two && *argv && !g_str_equal(*argv, "--") ? *argv++ : "";
        g_autofree char *word = g_strconcat(value, takes_two ? "=" : "", values, NULL);
        g_strv_builder_add(joined, word);
    }
    g_strv_builder_addv(joined, (const char **)argv);
    return g_strv_builder_end(joined);
}

static void read_words(struct bench_options *options, struct arguments *given, char **argv) {
    struct plan_request *request = &given->request;
    g_autofree char *formats = format_names(FOR_BENCH, LIST_HELP);
    const GOptionEntry entries[] = {
        {"workload", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->workloads,
         "A command and its row's name; can be repeated", "NAME='COMMAND'"},
        {"parameter-list", 'L', 0, G_OPTION_ARG_STRING_ARRAY, &request->parameters,
         "Try each value in place of {NAME}; can be repeated", "NAME V1,V2"},
        {"watch", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->watches,
         "Give FUNC a column; can be repeated", "[LABEL=]FUNC"},
        {"within", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->within,
         "Count only what happens while FUNC runs; can be repeated", "FUNC"},
        {"runs", 0, 0, G_OPTION_ARG_STRING, &given->runs, "Timed runs of each (default: 10)", "N"},
        {"warmup", 0, 0, G_OPTION_ARG_STRING, &given->warmups,
         "Untimed runs before them (default: 1)", "N"},
        {"timeout", 0, 0, G_OPTION_ARG_STRING, &given->timeout,
         "Fail a run that takes longer (default: no limit)", "TIME"},
        {"save", 0, 0, G_OPTION_ARG_STRING, &options->save, "Write a baseline", "FILE"},
        {"baseline", 0, 0, G_OPTION_ARG_STRING, &options->baseline, "Compare with a baseline",
         "FILE"},
        {"against", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->against,
         "Compare with another build, run in turn; NAME is a workload", "[NAME=]'COMMAND'"},
        {"sigma", 0, 0, G_OPTION_ARG_STRING, &given->sigma,
         "Judge by K deviations on each side (default for --baseline: 2)", "K"},
        {"min-change", 0, 0, G_OPTION_ARG_STRING, &given->min_change,
         "The smallest change that counts (default: 0%)", "PERCENT"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &options->strict,
         "With --against, an inconclusive cell fails too", NULL},
        {"format", 0, 0, G_OPTION_ARG_STRING, &given->format, formats, "F"},
        {"output", 'o', 0, G_OPTION_ARG_STRING, &options->folder,
         "Add a fully hooked run of each, and keep its profile here", "DIR"},
        {"decimal-comma", 0, 0, G_OPTION_ARG_NONE, &options->decimal_comma,
         "In CSV, write 0,25 and put ; between fields", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) words = join_parameter_lists(argv);
    request->command = options_parse(&usage, entries, (int)g_strv_length(words), words);
    options->decimal_comma |= environment_flag("CALLPROF_DECIMAL_COMMA");
}

static bool choose_format(char *name, const struct format **format, GError **error) {
    *format = format_find(FOR_BENCH, name ? g_strstrip(name) : NULL);
    if (*format) return true;
    g_autofree char *names = format_names(FOR_BENCH, LIST_CHOICES);
    return fail(error, "--format needs %s, not '%s'", names, name);
}

static bool read_thresholds(struct thresholds *thresholds, struct arguments *given,
                            GError **error) {
    double percent = 0;
    if (given->min_change && !option_percent("--min-change", given->min_change, &percent, error)) {
        return false;
    }
    *thresholds = (struct thresholds){.sigma = DEFAULT_SIGMA, .min_change = percent / 100};
    if (!given->sigma) return true;
    char *rest = NULL;
    thresholds->sigma = g_ascii_strtod(g_strstrip(given->sigma), &rest);
    return (*given->sigma && !*rest && thresholds->sigma >= 0 &&
            thresholds->sigma <= LARGEST_SIGMA) ||
           fail(error, "--sigma needs a number from 0 to %d, such as 2 or 1.5, not '%s'",
                LARGEST_SIGMA, given->sigma);
}

static bool choose_rule(struct bench_options *options, const struct arguments *given,
                        GError **error) {
    options->paired = given->request.against && !given->sigma;
    return options->paired || !options->strict ||
           fail(error,
                "--strict needs --against and no --sigma, as only then can a cell be inconclusive");
}

static bool read_effort(struct bench_options *options, const struct arguments *given,
                        GError **error) {
    options->runs = DEFAULT_RUNS;
    options->warmups = DEFAULT_WARMUPS;
    return (!given->runs || option_count("--runs", given->runs, &options->runs, error)) &&
           (options->runs > 0 || fail(error, "--runs needs at least 1")) &&
           (!given->warmups ||
            option_count("--warmup", given->warmups, &options->warmups, error)) &&
           (!given->timeout ||
            option_duration("--timeout", given->timeout, &options->timeout_ns, error));
}

static bool check_files(const struct bench_options *options, const struct arguments *given,
                        GError **error) {
    if (options->baseline && given->request.against) {
        return fail(error, "give either --baseline or --against, not both");
    }
    if (options->baseline && !*options->baseline) return fail(error, "--baseline needs a name");
    if (options->folder && !*options->folder) return fail(error, "-o needs a name");
    if (options->save && !*options->save) return fail(error, "--save needs a name");
    if (options->save && is_among(options->save, "-", "/dev/stdout")) {
        return fail(error, "--save needs a file; --format json prints a baseline");
    }
    return true;
}

bool bench_options_parse(struct bench_options *options, char **argv) {
    g_auto(Arguments) given = {0};
    read_words(options, &given, argv);
    g_autoptr(GError) error = NULL;
    if (read_effort(options, &given, &error) &&
        read_thresholds(&options->thresholds, &given, &error) &&
        choose_rule(options, &given, &error) &&
        choose_format(given.format, &options->format, &error) &&
        check_files(options, &given, &error)) {
        options->plan = plan_new(&given.request, &error);
    }
    if (error) usage_error(&usage, "%s", error->message);
    return !error;
}

void bench_options_clear(struct bench_options *options) {
    g_clear_pointer(&options->plan, plan_free);
    g_free(options->save);
    g_free(options->baseline);
    g_free(options->folder);
}
