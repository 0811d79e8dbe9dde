// The flags that give gcc's code hooks after inlining.
#ifndef CALLPROF_GCC_FLAGS_H
#define CALLPROF_GCC_FLAGS_H

#include <glib.h>

// They name the two files of preload/gcc/, where this installation has them. NULL if it has none.
char *gcc_flags_after_inlining(GError **error);

#endif
