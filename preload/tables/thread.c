// Each thread's state.
#include "preload/tables/thread.h"

#include <sys/prctl.h>

#include "preload/system/kernel.h"
#include "preload/tables/frame_cache.h"

// A thread starts out with these, so that the fast path need not ask whether it has begun.
static struct record_thread no_record;
static struct record_frame no_frame_record;
static struct frame no_frame = {
    .owner = &no_record, .link = &root_link, .record = &no_frame_record};

__thread struct thread thread = {
    .top = &no_frame,
    .frame_cache = &frame_cache_empty,
    .record = &no_record,
};

void thread_note_name(void) {
    KERNEL(prctl, PR_GET_NAME, thread.record->name);
}

// The rest stays as it is, for the sake of a hook that a forking signal handler interrupted.
void thread_set_aside(void) {
    thread.tables = NULL;
    thread.record = &no_record;
    thread.frame_cache = &frame_cache_empty;
    thread.top = &no_frame;
}
