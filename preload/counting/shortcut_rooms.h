// Memory for shortcuts, within a direct jump's reach of their sites. It is never given back, as a
// thread may be in any shortcut at any time. A forked child goes on with its parent's.
#ifndef CALLPROF_SHORTCUT_ROOMS_H
#define CALLPROF_SHORTCUT_ROOMS_H

#include "preload/shared/shortcut_layout.h"
#include "preload/tables/sites.h"

// The address for a new shortcut of the site, or 0. Call this and the next two under the lock.
uintptr_t shortcut_rooms_take(const struct site *site);

// False if the system refuses. The room stays writable for further stores, so seal it before the
// lock is given up.
bool shortcut_rooms_store(uintptr_t address, const struct shortcut *shortcut);
void shortcut_rooms_seal(void);

// The shortcut that holds `address`, or NULL. It takes no lock.
const struct shortcut *shortcut_rooms_find(uintptr_t address);

#endif
