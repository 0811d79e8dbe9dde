// Decides which calls get a frame of their own, and makes it.
#include "preload/stack/kept_frames.h"

#include "preload/process/record.h"
#include "preload/stack/depths.h"
#include "preload/stack/path_tree.h"
#include "preload/tables/budget.h"
#include "preload/tables/shelf.h"

enum { INTERVAL_AFTER_FAILURE = 1000 };

static struct budget budget = {.limit = 64 * 1024};

static uint32_t hash_of_frame(const void *entry) {
    const struct frame *frame = entry;
    return kept_frame_hash(frame->place, frame->pc, frame->return_address);
}

static void renew_key(struct frame *frame, const struct frame *top, const struct link *link) {
    uint64_t epoch = LOAD(control.epoch);
    if (!link_was_checked_at(link, top->address - frame->address, epoch)) return;
    uintptr_t fp = (frame->address - link->frame_offset) & link->fp_mask;
    STORE(frame->key, kept_frame_key(frame->place, fp, epoch));
}

static uint32_t hash_of_shelved_frame(const void *entry) {
    const struct frame *frame = entry;
    return kept_frame_hash(frame->place, (uintptr_t)frame->link->site, frame->return_address);
}

static bool frames_are_rivals(const void *one, const void *other) {
    const struct frame *first = one, *second = other;
    return first->place == second->place && first->pc == second->pc &&
           first->return_address == second->return_address &&
           first->link->site->module != second->link->site->module;
}

static struct frame *put_frame(struct frame *frame) {
    static const struct shelf_rules rules = {hash_of_frame, hash_of_shelved_frame,
                                             frames_are_rivals};
    shelf_displace(thread.kept_frames, &thread.tables->shelved_frames, &rules, frame);
    return frame;
}

// `site_word` is what stands for the site in this table's hash.
static ALWAYS_INLINE struct frame *search(const struct hash_table *table, uintptr_t site_word,
                                          const struct frame *top, struct call call) {
    if (!frame_is_kept(top)) return NULL;
    const struct link *link = call.link;
    uint64_t place = top->context + call.sp;
    struct frame *frame;
    HASH_TABLE_SEARCH(frame, table, kept_frame_hash(place, site_word, link->return_address)) {
        if (frame->place == place && frame->address == call.address &&
            frame->return_address == link->return_address && frame->link->site == link->site) {
            renew_key(frame, top, link);
            break;
        }
    }
    return frame;
}

struct frame *kept_frame_find(const struct frame *top, struct call call) {
    return search(LOAD(thread.kept_frames), call.link->pc, top, call);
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

static struct frame *find_or_take_back(const struct frame *caller, struct call call) {
    struct frame *frame = kept_frame_find(caller, call);
    if (frame) return frame;
    frame = search(thread.tables->shelved_frames, (uintptr_t)call.link->site, caller, call);
    return frame && reserve_slot() ? put_frame(frame) : NULL;
}

static struct frame *find_or_add(const struct frame *caller, struct call call,
                                 enum record_recursion recursion, struct record_path_tally *path) {
    struct frame *frame = find_or_take_back(caller, call);
    if (frame || !path_is_own(path) || !budget_allows(&budget, thread.kept_frames->count) ||
        !reserve_slot()) {
        return frame;
    }
    struct record_frame *entry = record_list_next(&thread.record->frames, sizeof *entry);
    frame = frames_allocate(thread.record, entry, caller->depth + 1, 1);
    if (!frame) return NULL;
    frame_fill(frame, call, recursion, path);
    record_list_commit(&thread.record->frames);
    frame->pc = call.link->pc;
    frame->return_address = call.link->return_address;
    frame->function = call.link->function;
    frame->place = caller->context + call.sp;
    frame->context = context_digest(path, call.address);
    renew_key(frame, caller, call.link);
    budget_spend(&budget, thread.kept_frames->count);
    return put_frame(frame);
}

// All or none are replaced.
static bool replace_open_spares(void) {
    if (frame_is_kept(thread.top)) return true;
    uint32_t depth = depths_follow_spares();
    struct frame *top = thread.depths->at[depth].seen->caller;
    for (; depth <= thread_depth(); depth++) {
        const struct frame *open = thread.depths->at[depth].seen;
        struct frame *kept = find_or_add(top, frame_call(open), frame_recursion(open), open->path);
        if (!kept) return false;
        frame_stack_on(kept, top);
        kept->record->start_ticks = open->record->start_ticks;
        kept->record->resumed_ticks = open->record->resumed_ticks;
        kept->record->parts = open->record->parts;
        top = kept;
    }
    thread_set_top(top);
    return true;
}

struct frame *kept_frame_resolve(struct call call, struct record_path_tally *path) {
    if (!path_is_own(path)) return NULL;
    struct frame *frame = find_or_take_back(thread.top, call);
    if (frame || --thread.calls_until_frame_retry >= 0) return frame;
    if (replace_open_spares()) {
        enum record_recursion recursion = depths_recursion(thread.depths, thread.top, call.link);
        frame = find_or_add(thread.top, call, recursion, path);
    }
    int32_t interval = budget_retry_interval(&budget, thread.kept_frames->count);
    thread.calls_until_frame_retry = frame || interval ? interval : INTERVAL_AFTER_FAILURE;
    return frame;
}

void kept_frames_forget(void) {
    budget.used = 0;
}
