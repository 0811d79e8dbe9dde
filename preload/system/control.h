// The few words that every hook consults, on a page that the kernel wipes in a forked child. A
// fork therefore sends the child to the slow path and frees the lock, however it was made.
#ifndef CALLPROF_CONTROL_H
#define CALLPROF_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

enum hook_mode {
    MODE_CLOSED,    // nothing has been recorded in this process
    MODE_COUNTER,   // the default: the processor's counter, and no options
    MODE_SAMPLED,   // the sampled clock, and no options
    MODE_COUNTING,  // --fast
    MODE_GENERAL,   // anything else
};

#define COUNTING_OFF (UINT64_C(1) << 63)

enum { LARGEST_PAGE_SIZE = 65536 };

struct control {
    _Alignas(LARGEST_PAGE_SIZE) uint32_t mode;
    uint32_t fast_mode;  // the same, unless coroutines rule out the fast path
    uint32_t unloading;  // how many calls of dlclose are under way
    // Mixed into all that is cached about an address, so that a new value makes it all stale.
    uint64_t epoch;
    uint64_t counting_off;  // COUNTING_OFF while recording is disabled under --fast
    // The sum of those two, which the routine hooks use as their epoch. So they find no slot while
    // recording is disabled.
    uint64_t counting_epoch;
    _Alignas(128) uint32_t lock;  // apart, as the slow paths write it
    bool patching;
};

extern struct control control __attribute__((visibility("hidden")));

void control_wipe_on_fork(void);
// False where the kernel has refused that, as gVisor may. Only the atfork handlers then see a fork.
bool control_is_wiped_on_fork(void);
// The first epoch of a process, or of a forked child. It also switches counting on.
void control_first_epoch(void);
void control_new_epoch(void);
// Call it under the lock.
void control_switch_counting(bool is_on);

#endif
