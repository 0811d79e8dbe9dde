// Keeps hold of the instrumented files that running processes have loaded, so that their functions
// get names even if a file is deleted or rebuilt before the run ends.
#ifndef CALLPROF_KEEPER_H
#define CALLPROF_KEEPER_H

#include <glib.h>

#include "symbolizer/symbolizer.h"

struct keeper *keeper_new(struct symbolizer *symbolizer);
void keeper_free(struct keeper *keeper);

// Looks at the records whose paths are the keys of `running`, if it is time to. Returns how long
// it is until the next look; UINT64_MAX when nothing is running.
uint64_t keeper_look(struct keeper *keeper, GHashTable *running);

typedef struct keeper Keeper;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keeper, keeper_free)

#endif
