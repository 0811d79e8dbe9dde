// The few uses of the kernel that take more than one system call, or a trick.
#include "preload/system/kernel.h"

#include <sys/auxv.h>

long kernel_read_file(const char *path, char *buffer, size_t size) {
    long descriptor = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return descriptor;
    long result = KERNEL(read, descriptor, buffer, size);
    KERNEL(close, descriptor);
    return result;
}

// The kernel copies the signal set before it rejects the meaningless operation, so the error tells
// whether the copy worked. Unlike process_vm_readv, no sandbox or emulator lacks this call.
bool kernel_can_read(uintptr_t address) {
    const int no_such_operation = -1;
    return KERNEL(rt_sigprocmask, no_such_operation, address, NULL, sizeof(kernel_signals)) ==
           -EINVAL;
}

size_t kernel_page_size(void) {
    return getauxval(AT_PAGESZ);
}
