// The words that every hook consults.
#include "preload/system/control.h"

#include "preload/system/kernel.h"

// Steps this far apart cannot be mistaken for the distance between two frames. Like such a
// distance, each is even.
#define EPOCH_STEP UINT64_C(0x9e3779b97f4a7c18)

struct control control;

static bool wiped_on_fork;
static uint64_t latest_epoch;  // outlives a fork, so that a child repeats none of its parent's

void control_wipe_on_fork(void) {
    wiped_on_fork = KERNEL(madvise, &control, sizeof control, MADV_WIPEONFORK) == 0;
}

bool control_is_wiped_on_fork(void) {
    return wiped_on_fork;
}

void control_first_epoch(void) {
    uint64_t epoch = __atomic_add_fetch(&latest_epoch, EPOCH_STEP, __ATOMIC_SEQ_CST);
    control.counting_off = 0;
    control.counting_epoch = epoch;
    __atomic_store_n(&control.epoch, epoch, __ATOMIC_SEQ_CST);
}

// Additions keep the words in step, in whichever order several threads make them.
void control_new_epoch(void) {
    __atomic_fetch_add(&latest_epoch, EPOCH_STEP, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&control.counting_epoch, EPOCH_STEP, __ATOMIC_SEQ_CST);
    __atomic_fetch_add(&control.epoch, EPOCH_STEP, __ATOMIC_SEQ_CST);
}

void control_switch_counting(bool is_on) {
    uint64_t off = is_on ? 0 : COUNTING_OFF;
    __atomic_fetch_add(&control.counting_epoch, off - control.counting_off, __ATOMIC_SEQ_CST);
    STORE(control.counting_off, off);
}
