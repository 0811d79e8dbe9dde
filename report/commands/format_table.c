// The table of output formats.
#include "report/commands/format_table.h"

#include "report/base/terminal_filter.h"
#include "report/exports/exports.h"
#include "report/exports/graph.h"
#include "report/exports/stacks.h"
#include "report/folder/folder.h"
#include "report/formats/by_line.h"
#include "report/formats/slowest.h"
#include "report/html/html.h"

// What each kind of export cannot honour.
enum {
    NOT_IN_EXPORTS = OPTION_BY_RANK | OPTION_DECIMAL_COMMA,
    NOT_IN_STACKS = NOT_IN_EXPORTS | OPTION_SORT | OPTION_EDGES,
    NOT_IN_CALL_GRAPHS = NOT_IN_STACKS | OPTION_TOP | OPTION_MATCH | OPTION_BY,
};

// The first row of each command is its default.
static const struct format formats[] = {
    {.command = FOR_REPORT,
     .name = "text",
     .write = text_write,
     .write_lines = by_line_write_text,
     .write_slowest = slowest_write_text,
     .is_styled = true,
     .fits_screen = true,
     .shows_warnings = true,
     .one_section = true},
    {.command = FOR_REPORT,
     .name = "csv",
     .write = csv_write,
     .write_lines = by_line_write_csv,
     .write_slowest = slowest_write_csv,
     .one_section = true},
    {.command = FOR_REPORT,
     .name = "timers",
     .write = timers_write,
     .is_styled = true,
     .refuses = NOT_IN_CALL_GRAPHS | OPTION_SECTION},
    {.command = FOR_REPORT,
     .name = "html",
     .write = html_write,
     .holds_source = true,
     .needs_paths = true,
     .holds_sections = true,
     .refuses = NOT_IN_CALL_GRAPHS},
    {.command = FOR_REPORT, .name = "json", .write = json_write, .refuses = NOT_IN_EXPORTS},
    {.command = FOR_REPORT,
     .name = "pstats",
     .write = pstats_write,
     .needs_times = true,
     .one_section = true,
     .binary = true,
     .refuses = NOT_IN_CALL_GRAPHS},
    {.command = FOR_REPORT,
     .name = "callgrind",
     .write = callgrind_write,
     .needs_times = true,
     .one_section = true,
     .refuses = NOT_IN_CALL_GRAPHS},
    {.command = FOR_REPORT,
     .name = "pprof",
     .write = pprof_write,
     .needs_paths = true,
     .binary = true,
     .refuses = NOT_IN_STACKS | OPTION_BY,
     .default_top = USUAL_STACK_COUNT},
    {.command = FOR_REPORT,
     .name = "speedscope",
     .write = speedscope_write,
     .needs_paths = true,
     .refuses = NOT_IN_STACKS,
     .default_top = USUAL_STACK_COUNT},
    {.command = FOR_REPORT,
     .name = "folded",
     .write = folded_write,
     .needs_paths = true,
     .refuses = NOT_IN_STACKS,
     .default_top = USUAL_STACK_COUNT},
    {.command = FOR_REPORT,
     .name = "dot",
     .write = dot_write,
     .needs_times = true,
     .one_section = true,
     .refuses = NOT_IN_EXPORTS | OPTION_EDGES | OPTION_BY,
     .default_top = USUAL_NODE_COUNT},
    {.command = FOR_REPORT,
     .name = "trace",
     .write = trace_write,
     .one_section = true,
     .refuses = NOT_IN_CALL_GRAPHS | OPTION_SECTION},
    {.command = FOR_REPORT,
     .name = "profile",
     .write_folder = folder_write,
     .needs_paths = true,
     .refuses = NOT_IN_CALL_GRAPHS & ~OPTION_DECIMAL_COMMA},

    {.command = FOR_DIFF,
     .name = "text",
     .write_difference = difference_write_text,
     .is_styled = true,
     .fits_screen = true},
    {.command = FOR_DIFF, .name = "csv", .write_difference = difference_write_csv},
    {.command = FOR_DIFF,
     .name = "markdown",
     .alias = "md",
     .write_difference = difference_write_markdown},
    {.command = FOR_DIFF,
     .name = "html",
     .write_difference_page = difference_write_html,
     .needs_paths = true},

    {.command = FOR_BENCH,
     .name = "text",
     .write_bench = bench_report_write_text,
     .is_styled = true},
    {.command = FOR_BENCH,
     .name = "markdown",
     .alias = "md",
     .write_bench = bench_report_write_markdown},
    {.command = FOR_BENCH, .name = "html", .write_bench = bench_report_write_html},
    {.command = FOR_BENCH, .name = "csv", .write_bench = bench_report_write_csv},
    {.command = FOR_BENCH, .name = "json", .write_bench = bench_report_write_json},
};

static bool is_called(const struct format *format, const char *name) {
    return g_ascii_strcasecmp(name, format->name) == 0 ||
           (format->alias && g_ascii_strcasecmp(name, format->alias) == 0);
}

const struct format *format_find(enum format_command command, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const struct format *format = &formats[i];
        if (format->command == command && (!name || is_called(format, name))) return format;
    }
    return NULL;
}

report_writer *format_writer(const struct format *format, const struct view *view) {
    if (view->slowest_of) return format->write_slowest;
    return view->lines_of ? format->write_lines : format->write;
}

FILE *format_stream(const struct format *format, FILE *out) {
    return format->is_styled ? out : terminal_filter_open(out);
}

char *format_names(enum format_command command, enum format_list_style style) {
    const char *names[G_N_ELEMENTS(formats)];
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i].command == command) names[count++] = formats[i].name;
    }
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) g_string_append(list, i + 1 == count && style != LIST_COMMAS ? " or " : ", ");
        g_string_append(list, names[i]);
        if (i == 0 && style == LIST_HELP) g_string_append(list, " (default)");
    }
    return g_string_free(list, FALSE);
}
