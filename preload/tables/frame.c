// Allocates frames, and pairs each with its entry in the record.
#include "preload/tables/frame.h"

#include "preload/process/process.h"
#include "preload/system/memory.h"

struct frame *frames_allocate(struct record_thread *owner, struct record_frame *entries,
                              uint32_t depth, uint32_t count) {
    struct frame *frames = entries ? memory_allocate(count * sizeof *frames) : NULL;
    for (uint32_t i = 0; frames && i < count; i++) {
        frames[i].owner = owner;
        frames[i].depth = depth + i;
        frames[i].generation = process.generation;
        frames[i].record = &entries[i];
        entries[i].original = &frames[i];
    }
    return frames;
}
