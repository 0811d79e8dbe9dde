// A line that counts the profiles read so far. It appears only on a terminal.
#ifndef CALLPROF_PROGRESS_H
#define CALLPROF_PROGRESS_H

#include <glib.h>

void progress_show(guint done, guint total);

// Wipes the line, if it is there, so that something else can be printed.
void progress_hide(void);

#endif
