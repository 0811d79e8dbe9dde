// Private memory, taken straight from the kernel.
#ifndef CALLPROF_MEMORY_H
#define CALLPROF_MEMORY_H

#include <stddef.h>
#include <stdint.h>

// Zeroed, on cache lines of its own, or NULL. Call it inside a guard. It is never freed, because a
// hook that a signal interrupted may still hold a pointer to whatever the handler replaced.
void *memory_allocate(size_t size);

// The same, for memory that is about to be written all over. The kernel is much quicker at giving
// its pages in one go than at a fault each.
void *memory_allocate_to_fill(size_t size);

// Like mmap for reading and writing, but it uses none of the memory that the program may lock, even
// after mlockall(MCL_FUTURE). Returns the address, or minus an error number.
long memory_map(size_t size, int flags, long descriptor);

// Stretches the unused page at `page` to `size` bytes, on the same terms. It may move.
long memory_stretch(uintptr_t page, size_t size);

// Where to count each failure from now on. It also starts afresh, as a forked child must.
void memory_restart(uint64_t *shortages);

#endif
