// The summary that `callprof run` shows once the program has ended.
#ifndef CALLPROF_FIRST_SCREEN_H
#define CALLPROF_FIRST_SCREEN_H

#include <stdio.h>

#include "report/model/profile.h"

// `folder` is where the profile was written, as the user would type it. `section_list` is the path
// of its sections.csv, or NULL if it has none.
void first_screen_write(FILE *out, const struct profile *profile, const char *folder,
                        const char *section_list);

#endif
