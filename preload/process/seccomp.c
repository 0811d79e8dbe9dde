// Compares a thread's seccomp state with that at the start. In a container there is a filter from
// the start, so the mode alone does not show another one.
#include "preload/process/seccomp.h"

#include <sys/prctl.h>

#include "preload/system/kernel.h"

static struct { long mode, no_new_privileges, filters; } at_start;

// 0 without /proc, and before Linux 5.9.
static long count_filters(void) {
    static const char label[] = "\nSeccomp_filters:\t";
    long descriptor = KERNEL(openat, AT_FDCWD, "/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return 0;
    char bytes[512] = {0};
    size_t matched = 0;
    long count = 0;
    for (long size; (size = KERNEL(read, descriptor, bytes, sizeof bytes)) > 0;) {
        for (long i = 0; i < size; i++) {
            if (!label[matched] && bytes[i] >= '0' && bytes[i] <= '9') {
                count = 10 * count + (bytes[i] - '0');
            } else {
                matched = label[matched] && bytes[i] == label[matched] ? matched + 1 : 0;
                if (bytes[i] == label[0]) matched = 1;
            }
        }
    }
    KERNEL(close, descriptor);
    return count;
}

void seccomp_note_start(void) {
    at_start.mode = KERNEL(prctl, PR_GET_SECCOMP);
    if (at_start.mode <= 0) return;
    at_start.no_new_privileges = KERNEL(prctl, PR_GET_NO_NEW_PRIVS);
    at_start.filters = count_filters();
}

bool seccomp_has_tightened(void) {
    if (KERNEL(prctl, PR_GET_SECCOMP) != at_start.mode) return true;
    if (at_start.mode <= 0) return false;
    // An unprivileged program must set this before it adds a filter. It is asked first, since the
    // filter may forbid opening files as well.
    if (KERNEL(prctl, PR_GET_NO_NEW_PRIVS) != at_start.no_new_privileges) return true;
    return count_filters() != at_start.filters;
}
