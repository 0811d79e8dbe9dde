// Writes a difference as text, Markdown, CSV or a web page.
#ifndef CALLPROF_DIFFERENCE_REPORT_H
#define CALLPROF_DIFFERENCE_REPORT_H

#include <stdio.h>

#include "report/compare/difference.h"

struct difference_report {
    const struct difference *difference;
    const char *names[SIDES];  // of the profiles, as the user gave them
    uint32_t top;              // at most this many rows; 0 for all
    bool decimal_comma;
    GArray *by_caller;   // from caller_changes_new, to be shown in place of functions; may be NULL
    GPtrArray *verdict;  // char *: the gate's lines; NULL without a gate
};

// The struct change of each row.
static inline const GArray *difference_report_rows(const struct difference_report *report) {
    return report->by_caller ? report->by_caller : report->difference->changes;
}

// The caller checks `out` for write errors.
typedef void difference_writer(FILE *out, const struct difference_report *report);

difference_writer difference_write_text;
difference_writer difference_write_markdown;  // holds the warnings and the verdict as well
difference_writer difference_write_csv;

// Needs the profiles' call paths. It holds the warnings, the verdict and the rows by caller as
// well.
bool difference_write_html(FILE *out, const struct difference_report *report, GError **error);

// `parse (lexer.c:40): 100 to 150, +50.0%`. The caller frees it.
char *change_describe(const struct change *change, enum measure metric);

// The same without the function.
char *change_describe_amounts(const struct change *change, enum measure metric);

#endif
