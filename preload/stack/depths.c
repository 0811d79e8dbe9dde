// Grows a thread's depths, and stocks them with spare frames.
#include "preload/stack/depths.h"

#include <string.h>

#include "preload/process/record.h"
#include "preload/system/memory.h"

enum { FIRST_DEPTH_COUNT = 15, DEPTHS_PER_EXTRA_SPARE = 8 };

struct depths no_depths;

uint32_t depths_follow_spares(void) {
    struct frame *frame = thread.top;
    depths_follow(thread.depths, frame);
    for (; !frame_is_kept(frame); frame = frame->caller)
        thread.depths->at[frame->depth].seen = frame;
    return frame->depth + 1;
}

bool depths_reserve(uint32_t depth) {
    const struct depths *old = thread.depths;
    if (depth < old->count) return true;
    if (depth > UINT32_MAX / 2) return false;
    uint32_t count = depth < FIRST_DEPTH_COUNT ? FIRST_DEPTH_COUNT : depth * 2;
    struct depths *grown = memory_allocate(sizeof *grown + count * sizeof *grown->at);
    if (!grown) return false;
    grown->count = count;
    memcpy(grown->at, old->at, old->count * sizeof *old->at);
    // A hook that was interrupted while it filled in the old table will take this one to be filled.
    depths_follow(grown, thread.top);
    thread.depths = thread.tables->depths = grown;
    return true;
}

// A deep stack is likely to go deeper, so the empty depths above are stocked in the same trip.
bool depths_add_spare(uint32_t depth) {
    struct depth_slot *slot = &thread.depths->at[depth];
    uint32_t count = 1;
    while (count <= depth / DEPTHS_PER_EXTRA_SPARE && depth + count < thread.depths->count &&
           !slot[count].spare) {
        count++;
    }
    struct record_frame *entries = record_allocate(count * sizeof *entries);
    struct frame *frames = frames_allocate(thread.record, entries, depth, count);
    for (uint32_t i = 0; frames && i < count; i++) slot[i].spare = &frames[i];
    return frames != NULL;
}
