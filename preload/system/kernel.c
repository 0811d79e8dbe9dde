// The few uses of the kernel that take more than one system call, or a trick.
#include "preload/system/kernel.h"

#include <sys/auxv.h>

#include "preload/system/text.h"

long kernel_read_file(const char *path, char *buffer, size_t size) {
    long descriptor = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return descriptor;
    long result = KERNEL(read, descriptor, buffer, size);
    KERNEL(close, descriptor);
    return result;
}

long kernel_read_thread_file(int32_t tid, const char *name, char *buffer, size_t size) {
    char room[48];
    struct text path = text_start(room, sizeof room);
    text_add(&path, "/proc/self/task/");
    text_add_number(&path, tid, 10);
    text_add(&path, "/");
    text_add(&path, name);
    return kernel_read_file(room, buffer, size);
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
