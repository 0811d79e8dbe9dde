// The instructions of a shortcut.
#ifndef CALLPROF_SHORTCUT_CODE_H
#define CALLPROF_SHORTCUT_CODE_H

#include "preload/shared/shortcut_layout.h"
#include "preload/tables/sites.h"

// Fills in the shortcut for an entry site, which is to be stored at `address`. Call it under the
// lock.
void shortcut_code_write(struct shortcut *shortcut, uintptr_t address, const struct site *site);

#endif
