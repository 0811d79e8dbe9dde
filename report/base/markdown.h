// Writes tables and paragraphs as GitHub's Markdown, in which all text stays text.
#ifndef CALLPROF_MARKDOWN_H
#define CALLPROF_MARKDOWN_H

#include "report/base/grid.h"

// Each of these ends with an empty line, so they can follow one another in any order.

// The grid that grid_print would show, with nothing shortened. Figures are aligned to the right,
// and names and details are set as code. A detail column whose cells are all empty is left out.
void markdown_table(FILE *out, const struct grid *grid);

// One paragraph, cleaned of control characters, in which nothing is read as markup.
void markdown_paragraph(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
