// Grows a thread's levels, and stocks them with spare frames.
#include "preload/stack/levels.h"

#include <string.h>

#include "preload/process/record.h"
#include "preload/system/memory.h"

enum { FIRST_LEVEL_COUNT = 15, LEVELS_PER_EXTRA_SPARE = 8 };

struct levels no_levels;

uint32_t levels_follow_spares(void) {
    struct frame *frame = thread.top;
    levels_follow(thread.levels, frame);
    for (; !frame_is_kept(frame); frame = frame->caller)
        thread.levels->at[frame->depth].seen = frame;
    return frame->depth + 1;
}

bool levels_reserve(uint32_t depth) {
    const struct levels *old = thread.levels;
    if (depth < old->count) return true;
    if (depth > UINT32_MAX / 2) return false;
    uint32_t count = depth < FIRST_LEVEL_COUNT ? FIRST_LEVEL_COUNT : depth * 2;
    struct levels *grown = memory_allocate(sizeof *grown + count * sizeof *grown->at);
    if (!grown) return false;
    grown->count = count;
    memcpy(grown->at, old->at, old->count * sizeof *old->at);
    // An interrupted hook may be about to vouch for what it has seen in the old ones.
    levels_follow(grown, thread.top);
    thread.levels = thread.tables->levels = grown;
    return true;
}

// A deep stack is likely to go deeper, so the empty levels above are stocked in the same trip.
bool levels_add_spare(uint32_t depth) {
    struct level *level = &thread.levels->at[depth];
    uint32_t count = 1;
    while (count <= depth / LEVELS_PER_EXTRA_SPARE && depth + count < thread.levels->count &&
           !level[count].spare) {
        count++;
    }
    struct record_frame *twins = record_allocate(count * sizeof *twins);
    struct frame *frames = frames_allocate(thread.record, twins, depth, count);
    for (uint32_t i = 0; frames && i < count; i++) level[i].spare = &frames[i];
    return frames != NULL;
}
