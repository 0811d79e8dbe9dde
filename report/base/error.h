// The error domain of everything in report/. A message names the file and the cause.
#ifndef CALLPROF_ERROR_H
#define CALLPROF_ERROR_H

#include <glib.h>
#include <stdbool.h>

// Sets `error` and returns false, so that a failure is one `return fail(...)`.
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
