// Keeps the control characters in users' text from acting on a terminal, whatever the format.
#ifndef CALLPROF_TERMINAL_FILTER_H
#define CALLPROF_TERMINAL_FILTER_H

#include <stdio.h>

// The stream to write to in place of `out`. That is `out` itself unless it is a terminal, so files
// and pipes get every byte.
FILE *terminal_filter_open(FILE *out);

// Passes on what is left. `out` stays open, and shows any error.
void terminal_filter_close(FILE *filter, FILE *out);

#endif
