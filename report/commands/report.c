// `callprof report`: loads profiles and writes them in one format.
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/base/shell_word.h"
#include "report/base/terminal_filter.h"
#include "report/commands/commands.h"
#include "report/commands/destination.h"
#include "report/commands/environment.h"
#include "report/commands/format_table.h"
#include "report/commands/hide_option.h"
#include "report/commands/inputs.h"
#include "report/commands/message.h"
#include "report/commands/options.h"
#include "report/commands/running.h"
#include "report/folder/folder.h"
#include "report/folder/job.h"
#include "report/model/untimed.h"

static const struct usage usage = {
    .name = "report",
    .operands = "PATH ... | --pid PID [--for TIME]",
    .summary =
        "Shows a profile. PATH is a profile folder, a profile.db, an unfinished record,\n"
        "or a folder of these; several are merged. FUNC is a function's name, its tail\n"
        "after a ::, or its whole signature.",
    .examples =
        "  callprof report prof --sort tottime --top 20\n"
        "  callprof report prof --callers lexer::get\n"
        "  callprof report prof --lines lexer::get\n"
        "  callprof report prof --slowest handle_request\n"
        "  callprof report prof --by thread --match parse\n"
        "  callprof report prof --hide std:: --hide libz\n"
        "  callprof report prof --by section --format csv -o sections.csv\n"
        "  callprof report job --by rank --sort tottime\n"
        "  callprof report --pid 1234 --for 10s\n"
        "  callprof report prof --format csv --decimal-comma -o table.csv\n"
        "  callprof report run1 run2 --format profile -o merged\n",
};

// The command line as it was typed; what was not given is NULL.
struct arguments {
    GStrv paths, callers, callees, lines, slowest, hide;
    char *format, *output, *sort, *top, *match, *by, *section, *pid, *window;
    gboolean decimal_comma, no_source;
};

static void arguments_clear(struct arguments *arguments) {
    g_strfreev(arguments->paths);
    g_strfreev(arguments->callers);
    g_strfreev(arguments->callees);
    g_strfreev(arguments->lines);
    g_strfreev(arguments->slowest);
    g_strfreev(arguments->hide);
    g_free(arguments->format);
    g_free(arguments->output);
    g_free(arguments->sort);
    g_free(arguments->top);
    g_free(arguments->match);
    g_free(arguments->by);
    g_free(arguments->section);
    g_free(arguments->pid);
    g_free(arguments->window);
}

typedef struct arguments Arguments;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static void parse_arguments(struct arguments *given, int argc, char **argv) {
    g_autofree char *names = format_names(FOR_REPORT, LIST_COMMAS);
    g_autofree char *formats = g_strconcat("One of ", names, " (default: text)", NULL);
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &given->format, formats, "F"},
        {"output", 'o', 0, G_OPTION_ARG_STRING, &given->output,
         "Write here; a folder for --format profile", "FILE"},
        {"sort", 0, 0, G_OPTION_ARG_STRING, &given->sort,
         "cumtime (default), tottime, ncalls, p99, func, ...", "COLUMN"},
        {"top", 0, 0, G_OPTION_ARG_STRING, &given->top, "Only the first N rows; 0 for all", "N"},
        {"match", 0, 0, G_OPTION_ARG_STRING, &given->match, "Only functions whose name holds TEXT",
         "TEXT"},
        {"hide", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->hide, HIDE_OPTION_HELP, "TEXT"},
        {"callers", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->callers,
         "Show what calls FUNC; can be repeated", "FUNC"},
        {"callees", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->callees,
         "Show what FUNC calls; can be repeated", "FUNC"},
        {"lines", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->lines,
         "Show FUNC's self time by line, after run --fast", "FUNC"},
        {"slowest", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->slowest,
         "Show FUNC's slowest calls, and why they were slow", "FUNC"},
        {"by", 0, 0, G_OPTION_ARG_STRING, &given->by,
         "By thread, process or section; or compare by rank", "PART"},
        {"section", 0, 0, G_OPTION_ARG_STRING, &given->section, "Only this section", "NAME"},
        {"pid", 0, 0, G_OPTION_ARG_STRING, &given->pid,
         "Read this running process, or what it has started", "PID"},
        {"for", 0, 0, G_OPTION_ARG_STRING, &given->window,
         "With --pid: only what happens in the next TIME", "TIME"},
        {"decimal-comma", 0, 0, G_OPTION_ARG_NONE, &given->decimal_comma,
         "In CSV, write 0,25 and put ; between fields", NULL},
        {"no-source", 0, 0, G_OPTION_ARG_NONE, &given->no_source,
         "Leave source text out of --format html", NULL},
        G_OPTION_ENTRY_NULL,
    };
    given->paths = options_parse(&usage, entries, argc, argv);
}

static const struct format *choose_format(const char *name, GError **error) {
    const struct format *format = format_find(FOR_REPORT, name);
    if (format) return format;
    g_autofree char *names = format_names(FOR_REPORT, LIST_COMMAS);
    fail(error, "there is no format '%s'; choose one of %s", name, names);
    return NULL;
}

static bool choose_parts(const struct arguments *given, struct view *view, GError **error) {
    if (!given->by) return true;
    bool by_section = g_ascii_strcasecmp(given->by, "section") == 0;
    if (given->section && by_section) {
        return fail(error, "give either --section for one section, or --by section for all");
    }
    if (given->section) return fail(error, "a section sums all threads, so --by cannot split it");
    if (g_ascii_strcasecmp(given->by, "rank") == 0) {
        view->by_rank = true;
        return !view_shows_edges(view) ||
               fail(error, "--by rank compares functions, not their callers or callees");
    }
    view->each = true;
    if (g_ascii_strcasecmp(given->by, "thread") == 0) {
        view->scope.kind = SCOPE_THREAD;
    } else if (g_ascii_strcasecmp(given->by, "process") == 0) {
        view->scope.kind = SCOPE_PROCESS;
    } else if (by_section) {
        view->scope.kind = SCOPE_SECTION;
    } else {
        return fail(error, "--by needs thread, process, section or rank, not '%s'", given->by);
    }
    return true;
}

static bool check_sort(const struct view *view, GError **error) {
    enum measure measure = (enum measure)view->sort;
    if (!sort_column_is_measure(view->sort) || !measure_is_length(measure)) return true;
    if (view->scope.kind != SCOPE_THREAD && !view_shows_edges(view)) return true;
    return fail(error,
                "%s is kept for each function, not for each %s, so it cannot order these rows",
                measures[measure].name, view_shows_edges(view) ? "caller" : "thread");
}

static bool choose_view(const struct arguments *given, struct view *view, GError **error) {
    view->match = given->match;
    view->callers_of = (const char *const *)given->callers;
    view->callees_of = (const char *const *)given->callees;
    view->lines_of = (const char *const *)given->lines;
    view->slowest_of = (const char *const *)given->slowest;
    return (!given->sort || sort_column_parse(given->sort, &view->sort, error)) &&
           (!given->top || option_count("--top", given->top, &view->top, error)) &&
           hide_option_check(given->hide, error) && choose_parts(given, view, error) &&
           check_sort(view, error);
}

// The running process to read, if any.
struct subject {
    uint32_t pid;        // 0 when there are PATHs
    uint64_t window_ns;  // 0 for all that it has done so far
};

static bool choose_subject(const struct arguments *given, struct subject *subject, GError **error) {
    if (!given->pid) {
        if (given->window) return fail(error, "--for needs --pid");
        return given->paths[0] || fail(error, "name the profile to report on");
    }
    if (given->paths[0]) return fail(error, "give either a PATH or --pid, not both");
    if (!option_count("--pid", given->pid, &subject->pid, NULL) || subject->pid == 0 ||
        subject->pid > INT32_MAX) {
        return fail(error, "--pid needs the number of one process, not '%s'", given->pid);
    }
    return !given->window || option_duration("--for", given->window, &subject->window_ns, error);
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
        {"--by rank", OPTION_BY_RANK, given->by && g_ascii_strcasecmp(given->by, "rank") == 0},
        {"--by", OPTION_BY, given->by},
        {"--section", OPTION_SECTION, given->section},
        {"--decimal-comma", OPTION_DECIMAL_COMMA, given->decimal_comma},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (options[i].given && (format->refuses & options[i].option)) {
            return fail(error,
                        "%s does not apply to --format %s; leave it out, or use --format csv",
                        options[i].name, format->name);
        }
    }
    if (given->no_source && !format->holds_source) {
        return fail(error, "--no-source applies only to --format html; leave it out");
    }
    return true;
}

static bool check_lines(const struct arguments *given, const struct format *format,
                        GError **error) {
    if (!given->lines) return true;
    if (!format->write_lines) {
        return fail(error,
                    "--lines does not apply to --format %s; leave it out, or use --format csv",
                    format->name);
    }
    if (given->by || given->section) {
        return fail(error, "lines are summed over the whole run, so --lines cannot take %s",
                    given->by ? "--by" : "--section");
    }
    return !(given->sort || given->match || given->callers || given->callees) ||
           fail(error,
                "--lines has a table of its own; leave out --sort, --match, --callers and "
                "--callees");
}

static bool check_slowest(const struct arguments *given, const struct format *format,
                          GError **error) {
    if (!given->slowest) return true;
    if (!format->write_slowest) {
        return fail(error,
                    "--slowest does not apply to --format %s; leave it out, or use --format csv",
                    format->name);
    }
    if (given->by || given->section) {
        return fail(error,
                    "the slowest calls are those of the whole run, so --slowest cannot take %s",
                    given->by ? "--by" : "--section");
    }
    return !(given->sort || given->match || given->callers || given->callees || given->lines) ||
           fail(error,
                "--slowest has a table of its own; leave out --sort, --match, --callers, "
                "--callees and --lines");
}

static bool check_format(const struct arguments *given, const struct format *format,
                         GError **error) {
    if (given->output && !*given->output) return fail(error, "-o needs a name");
    if (!check_options(given, format, error) || !check_lines(given, format, error) ||
        !check_slowest(given, format, error)) {
        return false;
    }
    bool by_section = given->by && g_ascii_strcasecmp(given->by, "section") == 0;
    if ((given->section || by_section) && format->needs_paths && !format->holds_sections) {
        return fail(error, "--format %s needs call paths, which sections do not keep",
                    format->name);
    }
    return !format->write_folder || given->output ||
           fail(error, "--format %s needs -o FOLDER", format->name);
}

static struct output_file *open_output(const char *path, const struct format *format,
                                       GError **error) {
    g_autoptr(OutputFile) file = destination_open(path, error);
    if (file && format->binary && isatty(fileno(file->stream))) {
        fail(error, "--format %s is binary, so it is not written to a terminal; add -o FILE",
             format->name);
        return NULL;
    }
    return g_steal_pointer(&file);
}

static bool write_stream(const struct arguments *given, const struct format *format,
                         struct report *report, GError **error) {
    g_autoptr(OutputFile) file = open_output(given->output, format, error);
    if (!file) return false;
    if (!given->top) report->view.top = format->default_top;
    if (!given->top && format->fits_screen) {
        report->view.top = destination_usual_rows(file);
    }
    FILE *out = format_stream(format, file->stream);
    bool written = format_writer(format, &report->view)(out, report, error);
    terminal_filter_close(out, file->stream);
    return written && output_file_commit(file, error);
}

// A window cannot be had again, so a place that cannot take its report is refused beforehand.
static bool check_output(const char *path, const struct format *format, GError **error) {
    if (format->write_folder) {
        bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
        bool ready = folder_prepare(path, error);
        if (is_new) rmdir(path);
        return ready;
    }
    // The reader of a pipe would take its closing for the end.
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISFIFO(status.st_mode)) return true;
    g_autoptr(OutputFile) file = open_output(path, format, error);
    return file != NULL;
}

// A window's FUNCs are known to exist. That one was not called is a result, and costs no other.
static bool check_funcs(const struct view *view, const struct profile *profile,
                        struct subject subject, GError **error) {
    if (!subject.window_ns) return view_check_funcs(view, profile, error);
    if (!view_check_funcs(view, profile, NULL)) {
        message(
            "a function that --callers, --callees, --lines or --slowest names did not run in the "
            "window");
    }
    return true;
}

static bool make_report(const struct arguments *given, const struct format *format,
                        struct subject subject, struct view view, GError **error) {
    bool by_section = view.each && view.scope.kind == SCOPE_SECTION;
    struct input_options options = {.with_paths = format->needs_paths || given->hide,
                                    .one_section = format->one_section && !by_section,
                                    .section = given->section};
    if (subject.window_ns && !(check_output(given->output, format, error) &&
                               running_check_funcs((int32_t)subject.pid, &view, error))) {
        return false;
    }
    g_autoptr(Profile) profile = subject.pid
                                     ? running_load((int32_t)subject.pid, subject.window_ns, error)
                                     : inputs_load_and_finish((const char *const *)given->paths,
                                                              options, given->decimal_comma, error);
    if (!profile || (given->lines && !view_check_lines(profile, error))) return false;
    if (given->slowest && !view_check_slowest(profile, error)) return false;
    if (!check_funcs(&view, profile, subject, error)) return false;
    if (format->needs_times) profile_zero_unmeasured_times(profile);
    if (given->section && !view_select_section(&view, profile, given->section, error)) return false;
    if (by_section && !view_check_sections(profile, error)) return false;
    if (!hide_option_check_view(given->hide, &view, profile, error)) return false;
    if (!format->shows_warnings) message_warnings(profile);
    hide_option_apply(given->hide, &profile, 1);
    if (format->write_folder) {
        if (!format->write_folder(profile, given->output, given->decimal_comma, error))
            return false;
        job_forget(given->output);
        return true;
    }
    g_autofree char *path_words = subject.pid ? NULL : shell_paths(given->paths);
    struct report report = {.profile = profile,
                            .view = view,
                            .decimal_comma = given->decimal_comma,
                            .no_source = given->no_source,
                            .path_words = path_words};
    return write_stream(given, format, &report, error);
}

int command_report(int argc, char **argv) {
    g_auto(Arguments) given = {0};
    parse_arguments(&given, argc, argv);
    g_autoptr(GError) error = NULL;
    struct subject subject = {0};
    if (!choose_subject(&given, &subject, &error)) return usage_error(&usage, "%s", error->message);
    struct view view = {0};
    const struct format *format = choose_format(given.format, &error);
    if (!format || !choose_view(&given, &view, &error) || !check_format(&given, format, &error)) {
        return usage_error(&usage, "%s", error->message);
    }
    given.decimal_comma |= environment_flag("CALLPROF_DECIMAL_COMMA");
    // A file size limit then fails the write, which is reported and cleaned up after.
    signal(SIGXFSZ, SIG_IGN);
    return make_report(&given, format, subject, view, &error) ? STATUS_OK : message_unusable(error);
}
