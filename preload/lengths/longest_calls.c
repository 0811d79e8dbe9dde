// The calls stay where they are in the record. A heap in private memory finds the shortest.
#include "preload/lengths/longest_calls.h"

#include "preload/process/record.h"
#include "preload/shared/processor.h"
#include "preload/system/memory.h"

// A kill at any point leaves the old call, the new one, or none.
static void write_call(struct record_long_call *place, const struct record_long_call *call) {
    struct record_long_call unfinished = *call;
    unfinished.ticks = 0;
    STORE(place->ticks, 0);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    *place = unfinished;
    PUBLISH(place->ticks, call->ticks);
}

static void append(struct longest_calls *kept, struct record_list *list,
                   const struct record_long_call *call) {
    struct record_long_call *place = record_list_next(list, sizeof *place);
    if (!place) return;
    *place = *call;
    record_list_commit(list);
    uint32_t at = kept->count++;
    for (; at > 0 && kept->heap[(at - 1) / 2]->ticks > call->ticks; at = (at - 1) / 2) {
        kept->heap[at] = kept->heap[(at - 1) / 2];
    }
    kept->heap[at] = place;
}

static void replace_shortest(struct longest_calls *kept, const struct record_long_call *call) {
    struct record_long_call **heap = kept->heap, *place = heap[0];
    write_call(place, call);
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < kept->count; at = child) {
        if (child + 1 < kept->count && heap[child + 1]->ticks < heap[child]->ticks) child++;
        if (heap[child]->ticks >= call->ticks) break;
        heap[at] = heap[child];
    }
    heap[at] = place;
}

void longest_calls_add(struct longest_calls *kept, uint32_t capacity, struct record_list *list,
                       const struct record_long_call *call) {
    if (call->ticks <= kept->least_ticks) return;
    if (!kept->heap) kept->heap = memory_allocate(capacity * sizeof(void *));
    if (!kept->heap) return;
    if (kept->count < capacity) {
        append(kept, list, call);
    } else {
        replace_shortest(kept, call);
    }
    if (kept->count == capacity) STORE(kept->least_ticks, kept->heap[0]->ticks);
}
