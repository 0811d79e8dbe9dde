// Copies the threads' tallies, from a process that may be changing them meanwhile.
#include "report/record/snapshot.h"

#include "preload/shared/open_calls.h"
#include "preload/shared/tally_sums.h"
#include "report/record/cut_hook.h"
#include "report/record/last_gap.h"

struct copier {
    struct record_file *file;
    const struct timebase *timebase;
    GArray *snapshots;
    GArray *edges;  // struct record_edge, copied again when an open call's is missing
};

// 0 for an edge that the record lacks.
static uint32_t callee_of(const struct copier *copier, uint32_t edge) {
    GArray *edges = copier->edges;
    if (edge > edges->len && edge <= LOAD(copier->file->header->edges.count)) {
        g_autoptr(GArray) all = record_file_copy(copier->file, &copier->file->header->edges,
                                                 sizeof(struct record_edge), NULL);
        g_array_append_vals(g_array_set_size(edges, 0), all->data, all->len);
    }
    return edge - 1 < edges->len ? g_array_index(edges, struct record_edge, edge - 1).callee : 0;
}

static const struct record_frame *locate_frame(void *file, const struct record_frame *address) {
    return record_file_take(file, address, sizeof *address);
}

// What frames hold that the tallies lack. Both tables lead to a struct record_tally.
struct pending {
    GHashTable *of_edges;  // by record_tally_number
    GHashTable *of_paths;  // by the address of a path's tally
    uint64_t outermost_ticks;
    GArray *open_calls;  // with numbers of edges where they will have those of functions
};

static struct record_tally *entry_of(GHashTable *table, uint64_t key) {
    struct record_tally *tally = g_hash_table_lookup(table, GSIZE_TO_POINTER(key));
    if (tally) return tally;
    tally = g_new0(struct record_tally, 1);
    g_hash_table_insert(table, GSIZE_TO_POINTER(key), tally);
    return tally;
}

static struct record_tally pending_for(GHashTable *table, uint64_t key) {
    const struct record_tally *tally = g_hash_table_lookup(table, GSIZE_TO_POINTER(key));
    return tally ? *tally : (struct record_tally){0};
}

static void note_calls(void *item, uint64_t address, void *context) {
    (void)address;
    const struct record_frame *frame = item;
    const struct pending *pending = context;
    uint64_t calls = LOAD(frame->calls);
    if (!calls) return;
    entry_of(pending->of_edges, frame->tally)->calls += calls;
    entry_of(pending->of_paths, (uintptr_t)frame->path)->calls += calls;
}

static void note_hot_calls(struct record_file *file, const struct record_hot_table *address,
                           const struct pending *pending) {
    while (address) {  // a loop of tables ends at the limit on what may be taken
        const struct record_hot_table *table = record_file_at(file, address, sizeof *table);
        if (!table) return;
        uint32_t count = table->slot_count;
        table = record_file_take(file, address, sizeof *table + count * sizeof *table->slots);
        if (!table || file->damaged) return;
        for (const struct record_hot_slot *slot = table->slots; slot < table->slots + count;
             slot++) {
            uint64_t calls = ACQUIRE(slot->calls);
            if (!calls) continue;
            entry_of(pending->of_edges, record_tally_number(slot->edge, RECORD_PRIMITIVE))->calls +=
                calls;
        }
        address = table->older;
    }
}

static void describe_open_call(GArray *open_calls, const struct record_frame *frame,
                               const struct record_tally *so_far) {
    struct open_call open = {
        .call = {.ticks = so_far->total_ticks,
                 .path = frame->path,
                 .function = record_tally_edge(frame->tally),
                 .parts = frame->parts},
        .is_primitive = record_tally_kind(frame->tally) == RECORD_PRIMITIVE,
    };
    struct record_call_parts *parts = &open.call.parts;
    if (parts->start_ticks != frame->start_ticks) *parts = (struct record_call_parts){0};
    open.call.start_ticks = frame->start_ticks;
    parts->waited_ticks += so_far->waited_ticks;
    parts->preempted_ticks += so_far->preempted_ticks;
    g_array_append_val(open_calls, open);
}

// Gives each its function and its place in time, and adds it to its caller's parts.
static void complete_open_calls(const struct copier *copier, struct snapshot *snapshot,
                                uint64_t now) {
    const struct record_header *header = copier->timebase->header;
    // Unless it was ever stopped, the thread's clock is the wall clock, and was read last.
    bool is_wall = header->clock != RECORD_CLOCK_CPU && !snapshot->thread.pause;
    uint64_t end = is_wall ? now : record_wall_ticks(header, copier->timebase->end);
    const struct record_long_call *callee = NULL;
    for (guint i = 0; i < snapshot->open_calls->len; i++) {
        struct record_long_call *call =
            &g_array_index(snapshot->open_calls, struct open_call, i).call;
        call->function = callee_of(copier, call->function);
        call->tid = snapshot->thread.tid;
        call->end_ticks = end;
        // Its parts know how far behind the thread's clock was when they began.
        bool has_parts = call->parts.start_ticks && header->clock != RECORD_CLOCK_CPU;
        call->start_ticks += has_parts ? call->parts.left_out_ticks : end - now;
        if (callee) {
            call->start_ticks = MIN(call->start_ticks, callee->start_ticks);
            call->parts.waited_ticks += callee->parts.waited_ticks;
            call->parts.preempted_ticks += callee->parts.preempted_ticks;
            record_parts_add_callee(&call->parts, callee->function, callee->ticks);
        }
        callee = call;
    }
}

static void note_open_call(void *context, const struct record_frame *frame,
                           const struct record_tally *so_far) {
    struct pending *pending = context;
    pending->outermost_ticks = so_far->total_ticks;
    describe_open_call(pending->open_calls, frame, so_far);
    record_tally_add(entry_of(pending->of_edges, frame->tally), so_far);
    record_tally_add(entry_of(pending->of_paths, (uintptr_t)frame->path), so_far);
}

static void complete_edges(GArray *edges, GHashTable *pending) {
    for (guint i = 0; i < edges->len; i++) {
        struct record_thread_edge *edge = &g_array_index(edges, struct record_thread_edge, i);
        struct record_thread_edge more;
        for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
            more.tallies[kind] = pending_for(pending, record_tally_number(edge->edge, kind));
        }
        record_edge_add(edge, &more);
    }
}

static void complete_path_tally(struct record_path_tally *tally, struct record_tally more) {
    tally->calls += more.calls;
    tally->total_ticks += more.total_ticks;
}

static void complete_paths(GArray *paths, const GArray *addresses, GHashTable *pending) {
    for (guint i = 0; i < paths->len; i++) {
        struct record_path *path = &g_array_index(paths, struct record_path, i);
        uint64_t address = g_array_index(addresses, uint64_t, i);
        complete_path_tally(&path->own,
                            pending_for(pending, address + offsetof(struct record_path, own)));
        complete_path_tally(&path->beyond,
                            pending_for(pending, address + offsetof(struct record_path, beyond)));
    }
}

// Blank when no call is open.
static struct record_tally innermost_tally(const struct open_calls *calls, const GArray *edges) {
    const struct record_frame *top = open_call_at(calls, ACQUIRE(calls->thread->top));
    uint64_t number = top ? LOAD(top->tally) : 0;
    for (guint i = 0; top && i < edges->len; i++) {
        const struct record_thread_edge *edge = &g_array_index(edges, struct record_thread_edge, i);
        if (edge->edge == record_tally_edge(number))
            return edge->tallies[record_tally_kind(number)];
    }
    return (struct record_tally){0};
}

// False when a call of some length ended meanwhile, and the copy had better be made again.
static bool take(const struct copier *copier, const struct record_thread *thread,
                 struct snapshot *snapshot) {
    struct record_file *file = copier->file;
    g_autoptr(GHashTable) of_edges = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) of_paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    snapshot->open_calls = g_array_new(FALSE, FALSE, sizeof(struct open_call));
    struct pending pending = {of_edges, of_paths, 0, snapshot->open_calls};
    g_autoptr(GArray) path_addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    // First, so that every tally that these lead to is among those copied.
    record_file_visit(file, &thread->frames, sizeof(struct record_frame), note_calls, &pending);
    note_hot_calls(file, ACQUIRE(thread->hot_table), &pending);
    note_hot_calls(file, ACQUIRE(thread->direct_table), &pending);
    struct open_calls calls = {thread, locate_frame, file};
    uint64_t long_ticks =
        (uint64_t)(OPEN_CALLS_NEGLIGIBLE_NS / MAX(timebase_ns_per_tick(copier->timebase), 1e-3));
    struct witness witness = open_calls_pick_witness(
        &calls, timebase_thread_ticks(copier->timebase, thread), long_ticks);
    uint64_t charged_ticks = LOAD(thread->waiting.charged_ticks);
    snapshot->paths =
        record_file_copy(file, &thread->paths, sizeof(struct record_path), path_addresses);
    snapshot->edges =
        record_file_copy(file, &thread->edges, sizeof(struct record_thread_edge), NULL);
    snapshot->thread = *thread;
    uint64_t now = timebase_thread_ticks(copier->timebase, thread);
    struct record_tally past = innermost_tally(&calls, snapshot->edges);
    struct record_tally wait = last_gap_wait(copier->timebase, &snapshot->thread, now, &past);
    open_calls_add(&calls, now, wait, note_open_call, &pending);
    complete_open_calls(copier, snapshot, now);
    complete_edges(snapshot->edges, of_edges);
    complete_paths(snapshot->paths, path_addresses, of_paths);
    snapshot->thread.root.child_ticks += pending.outermost_ticks;
    return open_calls_include(&calls, witness) &&
           !open_calls_waited_since(&calls, charged_ticks, long_ticks);
}

static void clear_snapshot(void *item) {
    struct snapshot *snapshot = item;
    g_array_unref(snapshot->edges);
    g_array_unref(snapshot->paths);
    g_array_unref(snapshot->open_calls);
}

static void copy_thread(void *item, uint64_t address, void *context) {
    const struct copier *copier = context;
    const struct record_thread *thread = item;
    if (ACQUIRE(thread->state) == RECORD_THREAD_UNUSED || copier->file->damaged) return;
    struct snapshot snapshot = {.address = address};
    for (int attempt = 1; !take(copier, thread, &snapshot) && attempt < OPEN_CALLS_ATTEMPTS;
         attempt++) {
        clear_snapshot(&snapshot);
    }
    if (!copier->timebase->live && thread->state == RECORD_THREAD_RUNNING && thread->top) {
        const struct record_frame *top = record_file_at(copier->file, thread->top, sizeof *top);
        snapshot.evened_out = top && cut_hook_finish(&snapshot, top);
    }
    g_array_append_val(copier->snapshots, snapshot);
}

GArray *snapshots_take(struct record_file *file, const struct timebase *timebase) {
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct record_edge));
    struct copier copier = {file, timebase, g_array_new(FALSE, FALSE, sizeof(struct snapshot)),
                            edges};
    g_array_set_clear_func(copier.snapshots, clear_snapshot);
    record_file_visit(file, &file->header->threads, sizeof(struct record_thread), copy_thread,
                      &copier);
    return copier.snapshots;
}
