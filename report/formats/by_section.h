// The table of `--by section`, as part of the text report.
#ifndef CALLPROF_BY_SECTION_H
#define CALLPROF_BY_SECTION_H

#include "report/base/terminal.h"
#include "report/model/view.h"

// One table of the view's rows in all sections. Its `top` applies to each section.
void by_section_print(const struct terminal *terminal, const struct profile *profile,
                      const struct view *view);

#endif
