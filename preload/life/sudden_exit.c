// Notes the status of a process that calls _exit, which only its parent would otherwise learn.
//
// It makes no system call, since a sandbox may allow none but the exit itself. So it cannot tell a
// vfork child from its parent, and leaves only a note, for the launcher to weigh.
#include <stdlib.h>
#include <unistd.h>

#include "preload/process/clock.h"
#include "preload/process/record.h"
#include "preload/system/control.h"
#include "preload/system/kernel.h"
#include "preload/system/libc.h"

EXPORT void _exit(int status) {
    if (LOAD(control.mode) != MODE_CLOSED && record) {
        record->sudden_exit.status = status & 0xff;
        PUBLISH(record->sudden_exit.ns, clock_read_ns(CLOCK_MONOTONIC));
    }
    if (libc.next_exit) libc.next_exit(status);
    for (;;) KERNEL(exit_group, status);
}

EXPORT void _Exit(int status) __attribute__((alias("_exit")));
