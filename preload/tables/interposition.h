// A library's code takes its own functions' addresses from its global offset table, so the hooks
// may be given that of a namesake in another module, or of a stub in a program that is not PIE.
#ifndef CALLPROF_INTERPOSITION_H
#define CALLPROF_INTERPOSITION_H

#include "preload/tables/modules.h"

// The function that `module`'s code means by `address`: its own definition if it has one, and
// otherwise `address`. Call it under the lock.
uintptr_t interposition_undo(const struct module *module, uintptr_t address);

void interposition_forget(void);

#endif
