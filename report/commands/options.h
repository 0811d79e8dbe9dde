// Parses a subcommand's options, and the values that several subcommands take.
#ifndef CALLPROF_OPTIONS_H
#define CALLPROF_OPTIONS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct usage {
    const char *name;      // "report"
    const char *operands;  // "PATH ..."
    const char *summary;
    const char *examples;  // whole lines, each indented by two spaces
    bool takes_command;    // the first operand ends the options
};

// Returns the operands, never NULL, as a list for g_strfreev. Exits after --help, and with a
// message after wrong usage. `entries` ends with G_OPTION_ENTRY_NULL. Strings and string arrays
// arrive byte for byte, whatever the locale; the caller frees them.
GStrv options_parse(const struct usage *usage, const GOptionEntry *entries, int argc, char **argv);

// Prints the message with a pointer to the subcommand's help, and returns STATUS_UNUSABLE.
int usage_error(const struct usage *usage, const char *format, ...) G_GNUC_PRINTF(2, 3);

// `option` is for the error's message.

// `10s`, `500ms`, `1.5m`, `2h`, `50us`; a bare number is seconds. It must be above zero.
bool option_duration(const char *option, const char *text, uint64_t *duration_ns, GError **error);
bool option_duration_or_zero(const char *option, const char *text, uint64_t *duration_ns,
                             GError **error);
// `2%`, `0.5 %` or a bare number, as a number of percent; 0 or more.
bool option_percent(const char *option, const char *text, double *percent, GError **error);
// A decimal whole number, 0 or more.
bool option_count(const char *option, const char *text, uint32_t *count, GError **error);

#endif
