// Each thread's table of kept frames.
//
// A caller's context is a 64-bit digest of its call path and its frame address. The path settles
// which tallies a call goes to. The address, with the new call's stack pointer, shows that no exit
// hook was skipped and no stack was switched. The places that the callers were called from are left
// out, or a function that calls itself twice would double its contexts at each level.
//
// Comparing digests in place of what they stand for saves the fast path several instructions. Two
// contexts of one call site share theirs with a chance of 1 in 2^63.
#ifndef CALLPROF_KEPT_FRAMES_H
#define CALLPROF_KEPT_FRAMES_H

#include "preload/stack/frame_cache.h"
#include "preload/tables/thread.h"

static inline uint64_t context_digest(const struct record_path_tally *path, uintptr_t address) {
    return hash_scramble(hash_scramble((uintptr_t)path) + address) | 1;
}

static ALWAYS_INLINE uint32_t kept_frame_hash(uint64_t place, uintptr_t pc, uintptr_t call_site) {
    return hash_word(place + pc * 9 + call_site);
}

// `fp` is 0 unless the call's frame address depends on it.
static ALWAYS_INLINE uint64_t kept_frame_approval(uint64_t place, uintptr_t fp, uint64_t epoch) {
    return place + epoch + fp * HASH_MULTIPLIER;
}

static ALWAYS_INLINE bool kept_frame_suits(const struct frame *frame, uint64_t approval,
                                           const struct hook_call *call) {
    return LIKELY(frame->approval == approval) && LIKELY(frame->pc == call->pc) &&
           LIKELY(frame->call_site == call->call_site) && LIKELY(frame->function == call->function);
}

// The frame of an earlier call from `top` that looked just like this one and was found to be in
// order, or NULL. It misses one that is not in the cache, or whose address depends on `fp`.
static ALWAYS_INLINE struct frame *kept_frame_glance(const struct frame *top,
                                                     const struct hook_call *call) {
    uint64_t place = top->context + call->sp;
    struct frame *frame = *frame_cache_slot(thread.frame_cache, place, call);
    return kept_frame_suits(frame, kept_frame_approval(place, 0, gate.epoch), call) ? frame : NULL;
}

static ALWAYS_INLINE bool kept_frame_is_for(const struct frame *frame, uint64_t place,
                                            const struct hook_call *call) {
    return kept_frame_suits(frame, kept_frame_approval(place, call->fp, gate.epoch), call) ||
           kept_frame_suits(frame, kept_frame_approval(place, 0, gate.epoch), call);
}

// The same, but misses none.
static ALWAYS_INLINE struct frame *kept_frame_recall(const struct frame *top,
                                                     const struct hook_call *call) {
    if (!frame_is_kept(top)) return NULL;
    uint64_t place = top->context + call->sp;
    struct frame **slot = frame_cache_slot(LOAD(thread.frame_cache), place, call);
    struct frame *frame = LOAD(*slot);
    if (kept_frame_is_for(frame, place, call)) return frame;
    const struct hash_table *table = LOAD(thread.kept_frames);
    HASH_TABLE_SEARCH(frame, table, kept_frame_hash(place, call->pc, call->call_site)) {
        if (!kept_frame_is_for(frame, place, call)) continue;
        STORE(*slot, frame);
        break;
    }
    return frame;
}

// The frame for a call from `top` that is known to be in order, or NULL. If the call's link vouches
// for the next one like it, so does the frame from now on.
struct frame *kept_frame_find(const struct frame *top, struct call call);

// The same for a call from the top frame, but adds one if `path` is a node's own and the budget
// allows. Open spare frames then give way to kept ones, so the top may change. Call it inside a
// guard, with the levels reserved.
struct frame *kept_frame_resolve(struct call call, struct record_path_tally *path);

void kept_frames_forget(void);

#endif
