// The words that every hook consults.
#include "preload/system/control.h"

#include "preload/system/kernel.h"

struct control control;

static bool wiped_on_fork;

void control_wipe_on_fork(void) {
    wiped_on_fork = KERNEL(madvise, &control, sizeof control, MADV_WIPEONFORK) == 0;
}

bool control_is_wiped_on_fork(void) {
    return wiped_on_fork;
}

void control_new_epoch(void) {
    // Steps this far apart cannot be mistaken for the distance between two frames. Like such a
    // distance, each is even.
    const uint64_t step = UINT64_C(0x9e3779b97f4a7c18);
    static uint64_t latest;  // outlives a fork, so that a child repeats none of its parent's
    __atomic_store_n(&control.epoch, __atomic_add_fetch(&latest, step, __ATOMIC_SEQ_CST),
                     __ATOMIC_SEQ_CST);
}
