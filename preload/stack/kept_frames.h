// Each thread's table of kept frames, and the keys by which a hook knows that one fits its call.
//
// A frame fits if it is for the same site and return address, and these three things are as they
// were when the slow path last examined such a call:
//
//   the caller's call path       which settles the tallies that the call goes to
//   where both lie on the stack  which shows that no exit hook was skipped and no stack switched
//   the epoch                    which shows that no dlclose or fork has changed what addresses
//   mean
//
// To check all three with one comparison, they are added up:
//
//   context = a 64-bit digest of the caller's path and frame address
//   place   = context + the new call's stack pointer
//   key     = place + epoch
//
// A new epoch thus makes every key stale at once, and the slow path renews those still in use. A
// link's `checked_gap` works the same way, for calls with no kept frame: it is the distance between
// the two frames plus the epoch. Two contexts of one site share a digest with a chance of 1 in
// 2^63.
//
// The context leaves out the places that the callers were called from, or a function that calls
// itself twice would double its contexts at each level.
#ifndef CALLPROF_KEPT_FRAMES_H
#define CALLPROF_KEPT_FRAMES_H

#include "preload/tables/frame_cache.h"
#include "preload/tables/thread.h"

static inline uint64_t context_digest(const struct record_path_tally *path, uintptr_t address) {
    return hash_scramble(hash_scramble((uintptr_t)path) + address) | 1;
}

static ALWAYS_INLINE uint32_t kept_frame_hash(uint64_t place, uintptr_t pc,
                                              uintptr_t return_address) {
    return hash_word(place + pc * 9 + return_address);
}

// `fp` is 0 unless the call's frame address depends on it.
static ALWAYS_INLINE uint64_t kept_frame_key(uint64_t place, uintptr_t fp, uint64_t epoch) {
    return place + epoch + fp * HASH_MULTIPLIER;
}

static ALWAYS_INLINE bool kept_frame_matches(const struct frame *frame, uint64_t key,
                                             const struct hook_call *call) {
    return LIKELY(frame->key == key) && LIKELY(frame->pc == call->pc) &&
           LIKELY(frame->return_address == call->return_address) &&
           LIKELY(frame->function == call->function);
}

// The frame of an earlier call from `top` that looked just like this one and was found to be in
// order, or NULL. It misses one that is not in the cache, or whose address depends on `fp`.
static ALWAYS_INLINE struct frame *kept_frame_in_cache(const struct frame *top,
                                                       const struct hook_call *call) {
    uint64_t place = top->context + call->sp;
    struct frame *frame = *frame_cache_slot(thread.frame_cache, place, call);
    return kept_frame_matches(frame, kept_frame_key(place, 0, control.epoch), call) ? frame : NULL;
}

static ALWAYS_INLINE bool kept_frame_is_for(const struct frame *frame, uint64_t place,
                                            const struct hook_call *call) {
    return kept_frame_matches(frame, kept_frame_key(place, call->fp, control.epoch), call) ||
           kept_frame_matches(frame, kept_frame_key(place, 0, control.epoch), call);
}

// The same, but misses none.
static ALWAYS_INLINE struct frame *kept_frame_search(const struct frame *top,
                                                     const struct hook_call *call) {
    if (!frame_is_kept(top)) return NULL;
    uint64_t place = top->context + call->sp;
    struct frame **slot = frame_cache_slot(LOAD(thread.frame_cache), place, call);
    struct frame *frame = LOAD(*slot);
    if (kept_frame_is_for(frame, place, call)) return frame;
    const struct hash_table *table = LOAD(thread.kept_frames);
    HASH_TABLE_SEARCH(frame, table, kept_frame_hash(place, call->pc, call->return_address)) {
        if (!kept_frame_is_for(frame, place, call)) continue;
        STORE(*slot, frame);
        break;
    }
    return frame;
}

// The frame for a call from `top` that is known to be in order, or NULL. Its key is renewed if the
// link has been checked at this distance.
struct frame *kept_frame_find(const struct frame *top, struct call call);

// The same for a call from the top frame, but adds one if `path` is a node's own and the budget
// allows. Open spare frames then give way to kept ones, so the top may change. Call it inside a
// guard, with the depths reserved.
struct frame *kept_frame_resolve(struct call call, struct record_path_tally *path);

void kept_frames_forget(void);

#endif
