// The table of output formats.
#include "report/formats/format.h"

#include "report/base/error.h"
#include "report/exports/graph.h"
#include "report/exports/stacks.h"
#include "report/folder/folder.h"

// What each kind of export cannot honour.
enum {
    NOT_IN_EXPORTS = OPTION_BY_RANK | OPTION_DECIMAL_COMMA,
    NOT_IN_STACKS = NOT_IN_EXPORTS | OPTION_SORT | OPTION_EDGES,
    NOT_IN_CALL_GRAPHS = NOT_IN_STACKS | OPTION_TOP | OPTION_MATCH | OPTION_BY,
};

static const struct format formats[] = {
    {.name = "text", .write = text_write, .shows_warnings = true, .one_section = true},
    {.name = "csv", .write = csv_write, .one_section = true},
    {.name = "timers", .write = timers_write, .refuses = NOT_IN_CALL_GRAPHS | OPTION_SECTION},
    {.name = "html",
     .write = html_write,
     .needs_paths = true,
     .holds_sections = true,
     .refuses = NOT_IN_CALL_GRAPHS},
    {.name = "json", .write = json_write, .refuses = NOT_IN_EXPORTS},
    {.name = "pstats",
     .write = pstats_write,
     .one_section = true,
     .binary = true,
     .refuses = NOT_IN_CALL_GRAPHS},
    {.name = "callgrind",
     .write = callgrind_write,
     .one_section = true,
     .refuses = NOT_IN_CALL_GRAPHS},
    {.name = "pprof",
     .write = pprof_write,
     .needs_paths = true,
     .binary = true,
     .refuses = NOT_IN_STACKS | OPTION_BY,
     .default_top = USUAL_STACK_COUNT},
    {.name = "speedscope",
     .write = speedscope_write,
     .needs_paths = true,
     .refuses = NOT_IN_STACKS,
     .default_top = USUAL_STACK_COUNT},
    {.name = "folded",
     .write = folded_write,
     .needs_paths = true,
     .refuses = NOT_IN_STACKS,
     .default_top = USUAL_STACK_COUNT},
    {.name = "dot",
     .write = dot_write,
     .one_section = true,
     .refuses = NOT_IN_EXPORTS | OPTION_EDGES | OPTION_BY,
     .default_top = USUAL_NODE_COUNT},
    {.name = "profile",
     .write_folder = folder_write,
     .needs_paths = true,
     .refuses = NOT_IN_CALL_GRAPHS & ~OPTION_DECIMAL_COMMA},
};

char *format_names(void) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", formats[i].name);
    }
    return g_string_free(names, FALSE);
}

const struct format *format_find(const char *name, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(name, formats[i].name) == 0) return &formats[i];
    }
    g_autofree char *names = format_names();
    fail(error, "there is no format '%s'; choose one of %s", name, names);
    return NULL;
}
