// The output formats of `callprof report`. Adding one is a file, and a row in format.c.
#ifndef CALLPROF_FORMAT_H
#define CALLPROF_FORMAT_H

#include <stdio.h>

#include "report/model/view.h"

struct report {
    const struct profile *profile;
    struct view view;
    bool decimal_comma;
    GStrv section_files;     // each section's table; set only while a folder is written
    const char *path_words;  // the PATHs as shell words, for advice; NULL when there are none
};

// The caller checks `out` for write errors.
typedef bool report_writer(FILE *out, const struct report *report, GError **error);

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
    const char *name;
    // A format is either a stream or a folder.
    report_writer *write;
    bool (*write_folder)(const struct profile *profile, const char *folder, bool decimal_comma,
                         GError **error);
    bool needs_paths;  // otherwise call paths are not even loaded
    bool one_section;  // it shows the calls of no section but the view's, so no others are loaded
    bool holds_sections;   // beside the paths, so that --section only says where to start
    bool shows_warnings;   // otherwise the command prints them as messages
    bool binary;           // never written to a terminal
    unsigned refuses;      // enum report_option
    uint32_t default_top;  // the view's `top` when --top is not given
};

// Takes the name in any letter case. The error lists the formats.
const struct format *format_find(const char *name, GError **error);

// The names, as `text, csv, profile`. The caller frees the result.
char *format_names(void);

report_writer text_write;
report_writer html_write;
report_writer timers_write;
report_writer timers_write_json;
report_writer csv_write;           // function rows, or edges if the view asks for them
report_writer section_list_write;  // sections.csv; needs `section_files`
report_writer csv_write_callers;   // edges, whatever the view asks for

// The exports; docs/exports.md says what each holds. For a whole profile, pass a report that has
// only its `profile` set.
report_writer pstats_write;
report_writer callgrind_write;
report_writer pprof_write;
report_writer speedscope_write;
report_writer folded_write;
report_writer dot_write;
report_writer json_write;

#endif
