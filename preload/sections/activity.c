// Keeps a thread's call graph, with what each edge held at the last look, and walks it.
#include "preload/sections/activity.h"

#include "preload/process/list_cursor.h"
#include "preload/process/settings.h"
#include "preload/sections/counted_calls.h"
#include "preload/sections/totals.h"
#include "preload/shared/open_calls.h"
#include "preload/shared/tally_sums.h"
#include "preload/system/memory.h"

struct watched_frame {
    const struct record_frame *record;
    const struct watched_frame *next;
};

struct watched_edge {
    const struct record_thread_edge *record;
    const struct watched_frame *frames;  // which hold some of its calls
    struct watched_function *callee;
    struct watched_edge *next;  // from the same caller
    struct contribution seen;
    uint32_t id;
};

struct watched_function {
    uint32_t id;
    bool listed;
    uint64_t active_look;  // the last in which it was open or called
    struct watched_edge *edges;
    struct watched_function *next_listed;
};

struct activity {
    struct hash_table *functions;
    struct hash_table *edges;  // only if frames hold calls
    struct list_cursor edge_cursor, frame_cursor;
    struct watched_function *listed;  // those whose edges are to be read
    uint64_t look;
    struct seen_calls *seen_calls;  // all that is kept under --fast
};

static uint32_t hash_of_function(const void *function) {
    return hash_word(((const struct watched_function *)function)->id);
}

static uint32_t hash_of_edge(const void *edge) {
    return hash_word(((const struct watched_edge *)edge)->id);
}

static struct watched_function *find_function(const struct activity *activity, uint32_t id) {
    struct watched_function *function;
    HASH_TABLE_SEARCH(function, activity->functions, hash_word(id)) {
        if (function->id == id) break;
    }
    return function;
}

static struct watched_edge *find_edge(const struct activity *activity, uint32_t id) {
    struct watched_edge *edge;
    HASH_TABLE_SEARCH(edge, activity->edges, hash_word(id)) {
        if (edge->id == id) break;
    }
    return edge;
}

static struct watched_function *find_or_add_function(struct activity *activity, uint32_t id) {
    struct watched_function *function = find_function(activity, id);
    if (function || !hash_table_reserve(&activity->functions, hash_of_function)) return function;
    function = memory_allocate(sizeof *function);
    if (!function) return NULL;
    function->id = id;
    hash_table_insert(activity->functions, hash_of_function(function), function);
    return function;
}

// A function that is not known yet needs no mark, as each edge gives its caller one when it is new.
static void mark_active(struct activity *activity, struct watched_function *function) {
    if (!function) return;
    function->active_look = activity->look;
    if (function->listed) return;
    function->listed = true;
    function->next_listed = activity->listed;
    activity->listed = function;
}

static bool watch_edge(struct activity *activity, struct watched_edge *edge,
                       const struct record_thread_edge *entry) {
    const struct record_edge *ends = totals_edge(entry->edge);
    struct watched_function *caller = find_or_add_function(activity, ends->caller);
    edge->callee = find_or_add_function(activity, ends->callee);
    if (!caller || !edge->callee) return false;
    edge->id = entry->edge;
    if (process.frames_hold_calls) hash_table_insert(activity->edges, hash_of_edge(edge), edge);
    edge->record = entry;
    edge->next = caller->edges;
    caller->edges = edge;
    mark_active(activity, caller);
    return true;
}

static bool watch_new_edges(struct activity *activity, const struct record_list *list) {
    uint32_t count = list_cursor_left(&activity->edge_cursor, list);
    if (!count) return true;
    struct watched_edge *edges = memory_allocate_to_fill(sizeof *edges * count);
    struct record_thread_edge *rooms = edges ? memory_allocate(sizeof *rooms * count) : NULL;
    if (!rooms) return false;
    if (process.frames_hold_calls &&
        !hash_table_reserve_many(&activity->edges, hash_of_edge, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        struct list_cursor cursor = activity->edge_cursor;
        const struct record_thread_edge *entry = list_cursor_next(&cursor, list, sizeof *entry);
        edges[i].seen = contribution_new(&rooms[i]);
        if (!watch_edge(activity, &edges[i], entry)) return false;
        activity->edge_cursor = cursor;
    }
    return true;
}

static bool watch_new_frames(struct activity *activity, const struct record_list *list,
                             uint32_t count) {
    struct watched_frame *frames = count ? memory_allocate_to_fill(sizeof *frames * count) : NULL;
    if (count && !frames) return false;
    for (uint32_t i = 0; i < count; i++) {
        const struct record_frame *entry =
            list_cursor_next(&activity->frame_cursor, list, sizeof *entry);
        struct watched_edge *edge = find_edge(activity, record_tally_edge(entry->tally));
        frames[i] = (struct watched_frame){entry, edge->frames};
        edge->frames = &frames[i];
    }
    return true;
}

// The frames are counted first, so that each one's edge is among those watched.
static bool watch_new(struct activity *activity, const struct record_thread *owner) {
    uint32_t frames =
        process.frames_hold_calls ? list_cursor_left(&activity->frame_cursor, &owner->frames) : 0;
    return watch_new_edges(activity, &owner->edges) &&
           watch_new_frames(activity, &owner->frames, frames);
}

static void read_edge(struct activity *activity, struct watched_edge *edge) {
    // Most have not changed, and this is several times faster than a copy.
    if (!edge->frames && record_edge_equals(edge->record, edge->seen.tallies)) return;
    struct record_thread_edge now = {.edge = edge->id};
    record_edge_add(&now, edge->record);
    for (const struct watched_frame *frame = edge->frames; frame; frame = frame->next) {
        now.tallies[record_tally_kind(frame->record->tally)].calls += LOAD(frame->record->calls);
    }
    if (record_edge_equals(&now, edge->seen.tallies)) return;
    totals_contribute(edge->id, &edge->seen, &now);
    mark_active(activity, edge->callee);
}

static void read_listed(struct activity *activity) {
    struct watched_function *still_listed = NULL;
    while (activity->listed) {
        struct watched_function *function = activity->listed;
        activity->listed = function->next_listed;
        for (struct watched_edge *edge = function->edges; edge; edge = edge->next) {
            read_edge(activity, edge);
        }
        function->listed = function->active_look == activity->look;
        if (!function->listed) continue;
        function->next_listed = still_listed;
        still_listed = function;
    }
    activity->listed = still_listed;
}

static void mark_open_calls(struct activity *activity, const struct open_calls *calls) {
    mark_active(activity, find_function(activity, 0));
    OPEN_CALLS_EACH(frame, calls) {
        uint32_t callee = totals_edge(record_tally_edge(LOAD(frame->tally)))->callee;
        mark_active(activity, find_function(activity, callee));
    }
}

static struct activity *activity_of(struct thread_tables *tables) {
    if (tables->activity) return tables->activity;
    tables->activity = memory_allocate(sizeof *tables->activity);
    if (tables->activity) tables->activity->functions = tables->activity->edges = &hash_table_empty;
    return tables->activity;
}

void activity_prepare(struct thread_tables *tables) {
    struct activity *activity = activity_of(tables);
    if (activity) watch_new(activity, tables->record);
}

bool activity_add_to_totals(struct thread_tables *tables) {
    struct activity *activity = activity_of(tables);
    if (!activity) return false;
    if (settings.clock == RECORD_CLOCK_FAST)
        return counted_calls_add_to_totals(tables->record, &activity->seen_calls);
    activity->look++;
    if (!watch_new(activity, tables->record)) return false;
    mark_open_calls(activity, &(struct open_calls){.thread = tables->record});
    read_listed(activity);
    return true;
}

void activity_note_running(struct thread_tables *tables, uint32_t function) {
    if (tables->activity) mark_active(tables->activity, find_function(tables->activity, function));
}
