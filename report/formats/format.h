// What every writer of a profile is given, and the writers of text and CSV.
#ifndef CALLPROF_FORMAT_H
#define CALLPROF_FORMAT_H

#include <stdio.h>

#include "report/model/view.h"

struct report {
    const struct profile *profile;
    struct view view;
    bool decimal_comma;
    bool no_source;          // the page is to hold no source text
    GStrv section_files;     // each section's table; set only while a folder is written
    const char *path_words;  // the PATHs as shell words, for advice; NULL when there are none
};

// The caller checks `out` for write errors.
typedef bool report_writer(FILE *out, const struct report *report, GError **error);

report_writer text_write;
report_writer timers_write;
report_writer timers_write_json;
report_writer csv_write;           // function rows, or edges if the view asks for them
report_writer section_list_write;  // sections.csv; needs `section_files`
report_writer csv_write_callers;   // edges, whatever the view asks for

#endif
