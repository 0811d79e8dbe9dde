// Allocates frames, and pairs each with its twin in the record.
#include "preload/stack/frame.h"

#include "preload/process/process.h"
#include "preload/system/memory.h"

struct frame *frames_allocate(struct record_thread *owner, struct record_frame *twins,
                              uint32_t depth, uint32_t count) {
    struct frame *frames = twins ? memory_allocate(count * sizeof *frames) : NULL;
    for (uint32_t i = 0; frames && i < count; i++) {
        frames[i].owner = owner;
        frames[i].depth = depth + i;
        frames[i].generation = process.generation;
        frames[i].twin = &twins[i];
        twins[i].original = &frames[i];
    }
    return frames;
}
