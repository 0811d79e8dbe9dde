// Private memory, taken straight from the kernel.
#ifndef CALLPROF_MEMORY_H
#define CALLPROF_MEMORY_H

#include <stddef.h>
#include <stdint.h>

// Zeroed, on cache lines of its own, or NULL. Call it inside a guard. It is never freed, because a
// hook that a signal interrupted may still hold a pointer to whatever the handler replaced.
void *memory_allocate(size_t size);

// Where to count each failure from now on. It also starts afresh, as a forked child must.
void memory_restart(uint64_t *shortages);

#endif
