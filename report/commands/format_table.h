// The output formats of every command. Adding one is a file, and a row in format_table.c.
#ifndef CALLPROF_FORMAT_TABLE_H
#define CALLPROF_FORMAT_TABLE_H

#include "report/bench/outputs.h"
#include "report/compare/difference_report.h"
#include "report/formats/format.h"

enum format_command { FOR_REPORT, FOR_DIFF, FOR_BENCH };

// The options of `callprof report` that have no meaning in some formats.
enum report_option {
    OPTION_SORT = 1 << 0,
    OPTION_TOP = 1 << 1,
    OPTION_MATCH = 1 << 2,
    OPTION_EDGES = 1 << 3,  // --callers and --callees
    OPTION_BY = 1 << 4,
    OPTION_BY_RANK = 1 << 5,
    OPTION_DECIMAL_COMMA = 1 << 6,
    OPTION_SECTION = 1 << 7,
};

struct format {
    enum format_command command;
    bool fits_screen;  // without --top, a terminal gets only the first rows
    bool needs_paths;  // otherwise call paths are not even loaded
    bool is_styled;    // it cleans its own text, and gives a terminal colours and its width
    const char *name;
    const char *alias;  // also accepted, but never listed; may be NULL

    // A format has one of these, of the kind that its command calls.
    report_writer *write;
    bool (*write_folder)(const struct profile *profile, const char *folder, bool decimal_comma,
                         GError **error);
    difference_writer *write_difference;
    bool (*write_difference_page)(FILE *out, const struct difference_report *report,
                                  GError **error);
    bench_report_writer *write_bench;

    // For `callprof report` alone.
    report_writer *write_lines;    // in place of `write` under --lines; NULL if it has no such form
    report_writer *write_slowest;  // likewise, under --slowest
    bool one_section;  // it shows the calls of no section but the view's, so no others are loaded
    bool holds_sections;   // beside the paths, so that --section only says where to start
    bool holds_source;     // unless --no-source is given
    bool shows_warnings;   // otherwise the command prints them as messages
    bool needs_times;      // it has no way to leave a time empty, so an unmeasured one is 0
    bool binary;           // never written to a terminal
    unsigned refuses;      // enum report_option
    uint32_t default_top;  // the view's `top` when --top is not given
};

// Takes the name in any letter case, or NULL for the command's default. NULL if there is none such.
const struct format *format_find(enum format_command command, const char *name);

// The writer of the table that the view asks for; NULL if the format has no such table.
report_writer *format_writer(const struct format *format, const struct view *view);

// The stream that the format writes to in place of `out`. End it with terminal_filter_close.
FILE *format_stream(const struct format *format, FILE *out);

enum format_list_style {
    LIST_COMMAS,   // text, csv, markdown
    LIST_CHOICES,  // text, csv or markdown
    LIST_HELP,     // text (default), csv or markdown
};

// The names of the command's formats. The caller frees the result.
char *format_names(enum format_command command, enum format_list_style style);

#endif
