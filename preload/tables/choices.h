// Which functions the launcher's options name.
#ifndef CALLPROF_CHOICES_H
#define CALLPROF_CHOICES_H

#include "preload/shared/board_layout.h"
#include "preload/tables/modules.h"

// NULL when no option names the function at `offset`. The first time for a module, this waits for
// the launcher. Call it under the lock.
const struct board_choice *choice_find(struct module *module, uint64_t offset);

#endif
