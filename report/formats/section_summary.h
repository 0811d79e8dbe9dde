// What the first screen and the text report say about a profile's sections.
#ifndef CALLPROF_SECTION_SUMMARY_H
#define CALLPROF_SECTION_SUMMARY_H

#include "report/base/terminal.h"
#include "report/model/profile.h"

// Prints how many there are, the slowest, and the one that stands out most from its group. Returns
// the section most worth a look, or NULL, having printed nothing, when there are none.
const struct section *section_summary_print(const struct terminal *terminal,
                                            const struct profile *profile);

#endif
