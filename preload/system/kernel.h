// System calls, made directly. libc's wrappers set errno, are cancellation points, and may be
// replaced by the program or by a sanitizer.
#ifndef CALLPROF_KERNEL_H
#define CALLPROF_KERNEL_H

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/types.h>

#include "preload/shared/processor.h"

// KERNEL(close, descriptor) returns the result, or minus the error number.
#define KERNEL(...) KERNEL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define KERNEL_PADDED(name, a, b, c, d, e, f, ...)                                           \
    processor_system_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), \
                          (long)(f))

// What the kernel takes as a set of signals.
typedef uint64_t kernel_signals;

// Reads up to `size` bytes of a file. Returns how many, or minus the error number.
long kernel_read_file(const char *path, char *buffer, size_t size);

// The same for a file in the folder that /proc has for a thread of this process.
long kernel_read_thread_file(int32_t tid, const char *name, char *buffer, size_t size);

// Whether the eight bytes at `address` can be read without a fault.
bool kernel_can_read(uintptr_t address);

// The size of a page.
size_t kernel_page_size(void);

static inline uintptr_t kernel_page_of(uintptr_t address) {
    return address & -(uintptr_t)kernel_page_size();
}

static inline size_t round_up(size_t size, size_t power_of_two) {
    return (size + power_of_two - 1) & ~(power_of_two - 1);
}

#endif
