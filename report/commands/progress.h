// A line that shows how far a long job has come. It appears only on a terminal.
#ifndef CALLPROF_PROGRESS_H
#define CALLPROF_PROGRESS_H

#include <glib.h>
#include <stdint.h>

// Counts the profiles that have been read.
void progress_show(guint done, guint total);

// A bar, and the name of the step that begins now.
void progress_show_bar(uint64_t done, uint64_t total, const char *name);

// Wipes the line, if it is there, so that something else can be printed.
void progress_hide(void);

#endif
