// Decides which calls get a frame of their own, and makes it.
#include "preload/stack/kept_frames.h"

#include "preload/process/record.h"
#include "preload/stack/levels.h"
#include "preload/tables/budget.h"
#include "preload/tables/paths.h"

enum { PATIENCE_AFTER_FAILURE = 1000 };

static struct budget budget = {.limit = 64 * 1024};

static uint32_t hash_of_frame(const void *entry) {
    const struct frame *frame = entry;
    return kept_frame_hash(frame->place, frame->pc, frame->call_site);
}

static void approve(struct frame *frame, const struct frame *top, const struct link *link) {
    uint64_t epoch = LOAD(gate.epoch);
    if (!link_vouches(link, top->address - frame->address, epoch)) return;
    uintptr_t fp = (frame->address - link->frame_offset) & link->fp_mask;
    STORE(frame->approval, kept_frame_approval(frame->place, fp, epoch));
}

struct frame *kept_frame_find(const struct frame *top, struct call call) {
    if (!frame_is_kept(top)) return NULL;
    const struct hash_table *table = LOAD(thread.kept_frames);
    const struct link *link = call.link;
    uint64_t place = top->context + call.sp;
    struct frame *frame;
    HASH_TABLE_SEARCH(frame, table, kept_frame_hash(place, link->pc, link->call_site)) {
        if (frame->place == place && frame->address == call.address &&
            frame->call_site == link->call_site && frame->link->site == link->site) {
            approve(frame, top, link);
            break;
        }
    }
    return frame;
}

// The cache keeps pace with the table.
static bool reserve_slot(void) {
    struct thread_tables *tables = thread.tables;
    if (!hash_table_reserve(&tables->kept_frames, hash_of_frame) ||
        !frame_cache_resize(&tables->frame_cache, tables->kept_frames->mask)) {
        return false;
    }
    thread.kept_frames = tables->kept_frames;
    thread.frame_cache = tables->frame_cache;
    return true;
}

static struct frame *find_or_add(const struct frame *caller, struct call call,
                                 enum record_recursion recursion, struct record_path_tally *path) {
    struct frame *frame = kept_frame_find(caller, call);
    if (frame || !path_is_own(path) || !budget_allows(&budget, thread.kept_frames->count) ||
        !reserve_slot()) {
        return frame;
    }
    struct record_frame *twin = record_list_next(&thread.record->frames, sizeof *twin);
    frame = frames_allocate(thread.record, twin, caller->depth + 1, 1);
    if (!frame) return NULL;
    frame_fill(frame, call, recursion, path);
    record_list_commit(&thread.record->frames);
    frame->pc = call.link->pc;
    frame->call_site = call.link->call_site;
    frame->function = call.link->function;
    frame->place = caller->context + call.sp;
    frame->context = context_digest(path, call.address);
    approve(frame, caller, call.link);
    budget_spend(&budget, thread.kept_frames->count);
    hash_table_insert(thread.kept_frames, hash_of_frame(frame), frame);
    return frame;
}

// All or none are replaced.
static bool replace_open_spares(void) {
    if (frame_is_kept(thread.top)) return true;
    uint32_t depth = levels_follow_spares();
    struct frame *top = thread.levels->at[depth].seen->caller;
    for (; depth <= thread_depth(); depth++) {
        const struct frame *open = thread.levels->at[depth].seen;
        struct frame *kept = find_or_add(top, frame_call(open), frame_recursion(open), open->path);
        if (!kept) return false;
        frame_stack_on(kept, top);
        kept->twin->start_ticks = open->twin->start_ticks;
        kept->twin->resumed_ticks = open->twin->resumed_ticks;
        top = kept;
    }
    thread_set_top(top);
    return true;
}

struct frame *kept_frame_resolve(struct call call, struct record_path_tally *path) {
    if (!path_is_own(path)) return NULL;
    struct frame *frame = kept_frame_find(thread.top, call);
    if (frame || --thread.frame_patience >= 0) return frame;
    if (replace_open_spares()) {
        enum record_recursion recursion = levels_recursion(thread.levels, thread.top, call.link);
        frame = find_or_add(thread.top, call, recursion, path);
    }
    int32_t patience = budget_patience(&budget, thread.kept_frames->count);
    thread.frame_patience = frame || patience ? patience : PATIENCE_AFTER_FAILURE;
    return frame;
}

void kept_frames_forget(void) {
    budget.used = 0;
}
