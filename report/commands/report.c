// `callprof report`: loads profiles and writes them in one format.
#include <signal.h>
#include <unistd.h>

#include "report/commands/commands.h"
#include "report/commands/destination.h"
#include "report/commands/inputs.h"
#include "report/commands/message.h"
#include "report/commands/options.h"
#include "report/formats/format.h"
#include "report/formats/summary.h"
#include "report/formats/terminal.h"
#include "report/model/error.h"

static const struct usage usage = {
    .name = "report",
    .operands = "PATH ...",
    .summary =
        "Shows a profile. PATH is a profile folder, a profile.db, an unfinished record,\n"
        "or a folder of these; several are merged. FUNC is a function's name, its tail\n"
        "after a ::, or its whole signature.",
    .examples =
        "  callprof report prof --sort tottime --top 20\n"
        "  callprof report prof --callers lexer::get\n"
        "  callprof report prof --by thread --match parse\n"
        "  callprof report prof --format csv --decimal-comma -o table.csv\n"
        "  callprof report run1 run2 --format profile -o merged\n",
};

// The command line as it was typed; what was not given is NULL.
struct arguments {
    GStrv paths, callers, callees;
    char *format, *output, *sort, *top, *match, *by, *section;
    gboolean decimal_comma;
};

static void arguments_clear(struct arguments *arguments) {
    g_strfreev(arguments->paths);
    g_strfreev(arguments->callers);
    g_strfreev(arguments->callees);
    g_free(arguments->format);
    g_free(arguments->output);
    g_free(arguments->sort);
    g_free(arguments->top);
    g_free(arguments->match);
    g_free(arguments->by);
    g_free(arguments->section);
}

typedef struct arguments Arguments;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static void parse_arguments(struct arguments *given, int argc, char **argv) {
    g_autofree char *names = format_names();
    g_autofree char *formats = g_strconcat("One of ", names, " (default: text)", NULL);
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &given->format, formats, "F"},
        {"output", 'o', 0, G_OPTION_ARG_STRING, &given->output,
         "Write here; a folder for --format profile", "FILE"},
        {"sort", 0, 0, G_OPTION_ARG_STRING, &given->sort,
         "cumtime (default), tottime, ncalls, func, ...", "COLUMN"},
        {"top", 0, 0, G_OPTION_ARG_STRING, &given->top, "Only the first N rows; 0 for all", "N"},
        {"match", 0, 0, G_OPTION_ARG_STRING, &given->match, "Only functions whose name holds TEXT",
         "TEXT"},
        {"callers", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->callers,
         "Show what calls FUNC; can be repeated", "FUNC"},
        {"callees", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->callees,
         "Show what FUNC calls; can be repeated", "FUNC"},
        {"by", 0, 0, G_OPTION_ARG_STRING, &given->by, "A table for each thread or process", "PART"},
        {"section", 0, 0, G_OPTION_ARG_STRING, &given->section, "Only this section", "NAME"},
        {"decimal-comma", 0, 0, G_OPTION_ARG_NONE, &given->decimal_comma,
         "In CSV, write 0,25 and put ; between fields", NULL},
        G_OPTION_ENTRY_NULL,
    };
    given->paths = options_parse(&usage, entries, argc, argv);
}

static bool choose_parts(const struct arguments *given, struct view *view, GError **error) {
    if (!given->by) return true;
    if (given->section) return fail(error, "a section sums all threads, so --by cannot split it");
    view->each = true;
    if (g_ascii_strcasecmp(given->by, "thread") == 0) {
        view->scope.kind = SCOPE_THREAD;
    } else if (g_ascii_strcasecmp(given->by, "process") == 0) {
        view->scope.kind = SCOPE_PROCESS;
    } else {
        return fail(error, "--by needs thread or process, not '%s'", given->by);
    }
    return true;
}

static bool choose_view(const struct arguments *given, struct view *view, GError **error) {
    view->match = given->match;
    view->callers_of = (const char *const *)given->callers;
    view->callees_of = (const char *const *)given->callees;
    return (!given->sort || sort_column_parse(given->sort, &view->sort, error)) &&
           (!given->top || option_count("--top", given->top, &view->top, error)) &&
           choose_parts(given, view, error);
}

static bool check_options(const struct arguments *given, const struct format *format,
                          GError **error) {
    const struct {
        const char *name;
        enum report_option option;
        bool given;
    } options[] = {
        {"--sort", OPTION_SORT, given->sort},
        {"--top", OPTION_TOP, given->top},
        {"--match", OPTION_MATCH, given->match},
        {"--callers", OPTION_EDGES, given->callers},
        {"--callees", OPTION_EDGES, given->callees},
        {"--by", OPTION_BY, given->by},
        {"--by rank", OPTION_BY_RANK, given->by && g_ascii_strcasecmp(given->by, "rank") == 0},
        {"--decimal-comma", OPTION_DECIMAL_COMMA, given->decimal_comma},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (options[i].given && (format->refuses & options[i].option)) {
            return fail(error,
                        "%s does not apply to --format %s; leave it out, or use --format csv",
                        options[i].name, format->name);
        }
    }
    return true;
}

static bool check_format(const struct arguments *given, const struct format *format,
                         GError **error) {
    if (given->output && !*given->output) return fail(error, "-o needs a name");
    if (!check_options(given, format, error)) return false;
    if (given->section && format->needs_paths) {
        return fail(error, "--format %s needs call paths, which sections do not keep",
                    format->name);
    }
    if (!format->write_folder) return true;
    if (!given->output) return fail(error, "--format %s needs -o FOLDER", format->name);
    if (given->sort || given->top || given->match || given->callers || given->callees ||
        given->by) {
        return fail(error, "--format %s writes the whole profile, so it cannot sort or select",
                    format->name);
    }
    return true;
}

static bool write_stream(const struct arguments *given, const struct format *format,
                         struct report *report, GError **error) {
    g_autoptr(OutputFile) file = destination_open(given->output, error);
    if (!file) return false;
    if (format->binary && isatty(fileno(file->stream))) {
        return fail(error, "--format %s is binary, so it is not written to a terminal; add -o FILE",
                    format->name);
    }
    if (!given->top) report->view.top = format->default_top;
    if (!given->top && format->write == text_write) {
        report->view.top = destination_usual_rows(file);
    }
    return format->write(file->stream, report, error) && output_file_commit(file, error);
}

static void print_warnings(const struct profile *profile) {
    g_autoptr(GPtrArray) warnings = summary_warnings(profile);
    for (guint i = 0; i < warnings->len; i++) {
        message("warning: %s", (const char *)warnings->pdata[i]);
    }
}

static bool make_report(const struct arguments *given, const struct format *format,
                        struct view view, GError **error) {
    struct input_options options = {.with_paths = format->needs_paths,
                                    .decimal_comma = given->decimal_comma,
                                    .one_section = format->one_section,
                                    .section = given->section};
    g_autoptr(Profile) profile = inputs_load((const char *const *)given->paths, options, error);
    if (!profile || !view_check_funcs(&view, profile, error)) return false;
    if (given->section && !view_select_section(&view, profile, given->section, error)) return false;
    if (!format->shows_warnings) print_warnings(profile);
    if (format->write_folder) {
        return format->write_folder(profile, given->output, given->decimal_comma, error);
    }
    g_autofree char *path_words = shell_words(given->paths);
    struct report report = {.profile = profile,
                            .view = view,
                            .decimal_comma = given->decimal_comma,
                            .path_words = path_words};
    return write_stream(given, format, &report, error);
}

int command_report(int argc, char **argv) {
    g_auto(Arguments) given = {0};
    parse_arguments(&given, argc, argv);
    if (!given.paths[0]) return usage_error(&usage, "name the profile to report on");
    g_autoptr(GError) error = NULL;
    struct view view = {0};
    const struct format *format = format_find(given.format ? given.format : "text", &error);
    if (!format || !choose_view(&given, &view, &error) || !check_format(&given, format, &error)) {
        return usage_error(&usage, "%s", error->message);
    }
    // A file size limit then fails the write, which is reported and cleaned up after.
    signal(SIGXFSZ, SIG_IGN);
    return make_report(&given, format, view, &error) ? STATUS_OK : message_unusable(error);
}
