// The state of signals that the launcher was started with, which its command must get too.
//
// A process's first new thread makes glibc unblock the two signals that it keeps for itself, and
// handle one of them. Its sigaction and sigprocmask refuse those two, so this asks the kernel.
#ifndef CALLPROF_INHERITED_SIGNALS_H
#define CALLPROF_INHERITED_SIGNALS_H

#include <stdint.h>

enum { LIBC_SIGNALS = 2 };

struct inherited_signals {
    uint64_t mask;
    uintptr_t actions[LIBC_SIGNALS][4];  // the kernel's struct sigaction
};

// Call it before the launcher blocks a signal or starts a thread.
struct inherited_signals inherited_signals_note(void);
void inherited_signals_restore(const struct inherited_signals *inherited);

#endif
