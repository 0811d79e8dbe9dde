// Saves and restores the mask, and the actions of glibc's own signals.
#include "report/launch/inherited_signals.h"

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FIRST_LIBC_SIGNAL = 32, MASK_SIZE = sizeof(uint64_t) };

struct inherited_signals inherited_signals_note(void) {
    struct inherited_signals inherited = {0};
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &inherited.mask, MASK_SIZE);
    for (int i = 0; i < LIBC_SIGNALS; i++) {
        syscall(SYS_rt_sigaction, FIRST_LIBC_SIGNAL + i, NULL, inherited.actions[i], MASK_SIZE);
    }
    return inherited;
}

void inherited_signals_restore(const struct inherited_signals *inherited) {
    for (int i = 0; i < LIBC_SIGNALS; i++) {
        syscall(SYS_rt_sigaction, FIRST_LIBC_SIGNAL + i, inherited->actions[i], NULL, MASK_SIZE);
    }
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &inherited->mask, NULL, MASK_SIZE);
}
