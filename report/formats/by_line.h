// Self time by source line: lines.csv, and `report --lines FUNC`.
#ifndef CALLPROF_BY_LINE_H
#define CALLPROF_BY_LINE_H

#include "report/formats/format.h"

// The lines of the view's `lines_of`, or all if it has none; most time first.
report_writer by_line_write_csv;

// A table for each function that the view's `lines_of` names.
report_writer by_line_write_text;

// The command that shows the lines of the first row whose source is at hand, if there is one.
void by_line_print_step(FILE *out, const struct table *table, const char *folder_word);

#endif
