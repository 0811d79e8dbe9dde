// The command's messages: one line each on standard error, after `callprof: `.
#ifndef CALLPROF_MESSAGE_H
#define CALLPROF_MESSAGE_H

#include <glib.h>

// Control characters are removed, so names from outside are safe to pass.
void message(const char *format, ...) G_GNUC_PRINTF(1, 2);

struct profile;
void message_warnings(const struct profile *profile);

// Prints the error's message and returns STATUS_UNUSABLE.
int message_unusable(const GError *error);

// Returns `status`, or STATUS_UNUSABLE with a message if standard output could not be written.
int status_after_flush(int status);

#endif
