// Parses options with GOption, and durations and counts without regard to the locale.
#include "report/commands/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/error.h"
#include "report/commands/commands.h"
#include "report/commands/message.h"

int usage_error(const struct usage *usage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    message("%s; see 'callprof %s --help'", text, usage->name);
    return STATUS_UNUSABLE;
}

// GOption converts strings from the locale's encoding, and fails on other bytes. It leaves file
// names alone, so every string is declared to be one.
static void add_entry(GOptionContext *context, GOptionEntry entry) {
    if (entry.arg == G_OPTION_ARG_STRING) entry.arg = G_OPTION_ARG_FILENAME;
    if (entry.arg == G_OPTION_ARG_STRING_ARRAY) entry.arg = G_OPTION_ARG_FILENAME_ARRAY;
    g_option_context_add_main_entries(context, (GOptionEntry[]){entry, G_OPTION_ENTRY_NULL}, NULL);
}

static void print_help(GOptionContext *context, const struct usage *usage) {
    g_autofree char *name = g_strconcat("callprof ", usage->name, NULL);
    g_set_prgname(name);
    g_option_context_set_summary(context, usage->summary);
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    printf("%s\n\nExamples:\n%s", g_strchomp(help), usage->examples);
}

// NULL when the command has nothing left to do but exit with `status`.
static GStrv parse(const struct usage *usage, const GOptionEntry *entries, int argc, char **argv,
                   int *status) {
    g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
    g_option_context_set_strict_posix(context, usage->takes_command);
    // GOption's own --help would mangle its text in the C locale, and ignore write errors.
    g_option_context_set_help_enabled(context, FALSE);
    gboolean wants_help = FALSE;
    g_auto(GStrv) operands = NULL;
    for (; entries->long_name; entries++) add_entry(context, *entries);
    add_entry(context, (GOptionEntry){"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help,
                                      "Show this help", NULL});
    add_entry(context, (GOptionEntry){.long_name = G_OPTION_REMAINING,
                                      .arg = G_OPTION_ARG_STRING_ARRAY,
                                      .arg_data = (void *)&operands});

    g_autofree char **arguments = g_memdup2(argv, (argc + 1) * sizeof *argv);  // it is rearranged
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &arguments, &error)) {
        error->message[0] = g_ascii_tolower(error->message[0]);
        *status = usage_error(usage, "%s", error->message);
        return NULL;
    }
    if (wants_help) {
        print_help(context, usage);
        *status = status_after_flush(STATUS_OK);
        return NULL;
    }
    return operands ? g_steal_pointer(&operands) : g_new0(char *, 1);
}

GStrv options_parse(const struct usage *usage, const GOptionEntry *entries, int argc, char **argv) {
    int status = STATUS_OK;
    GStrv operands = parse(usage, entries, argc, argv, &status);
    if (!operands) exit(status);
    return operands;
}

static bool parse_duration(const char *text, double least_ns, uint64_t *duration_ns) {
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"", 1e9},  {"ns", 1},   {"us", 1e3},   {"ms", 1e6},
                 {"s", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    char *unit = NULL;
    double number = g_ascii_strtod(trimmed, &unit);
    bool is_decimal = unit > trimmed && unit == trimmed + strspn(trimmed, "0123456789.");
    for (size_t i = 0; is_decimal && i < G_N_ELEMENTS(units); i++) {
        double ns = number * units[i].ns;
        if (g_ascii_strcasecmp(g_strchug(unit), units[i].name) == 0 && ns >= least_ns &&
            ns < 9e18) {
            *duration_ns = (uint64_t)llround(ns);
            return true;
        }
    }
    return false;
}

bool option_duration(const char *option, const char *text, uint64_t *duration_ns, GError **error) {
    return parse_duration(text, 1, duration_ns) ||
           fail(error, "%s needs a duration above zero, such as 10s, 500ms or 2m, not '%s'", option,
                text);
}

bool option_duration_or_zero(const char *option, const char *text, uint64_t *duration_ns,
                             GError **error) {
    return parse_duration(text, 0, duration_ns) ||
           fail(error, "%s needs a duration, such as 10s, 500ms or 0, not '%s'", option, text);
}

bool option_percent(const char *option, const char *text, double *percent, GError **error) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    char *rest = NULL;
    *percent = g_ascii_strtod(trimmed, &rest);
    bool is_decimal = rest > trimmed && rest == trimmed + strspn(trimmed, "0123456789.");
    g_strchug(rest);
    if (is_decimal && (!*rest || g_str_equal(rest, "%")) && *percent <= 1e9) return true;
    return fail(error, "%s needs a percentage such as 2%% or 0.5%%, not '%s'", option, text);
}

bool option_count(const char *option, const char *text, uint32_t *count, GError **error) {
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(trimmed, 10, 0, UINT32_MAX, &number, NULL)) {
        return fail(error, "%s needs a whole number from 0 to %u, not '%s'", option, UINT32_MAX,
                    text);
    }
    *count = (uint32_t)number;
    return true;
}
