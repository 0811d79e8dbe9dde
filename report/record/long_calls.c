// Turns a record's long calls into the model's.
#include "report/record/long_calls.h"

#include "report/model/slow_calls.h"
#include "report/record/snapshot.h"

// The innermost ones say the most, and a recursion can have very many.
enum { MOST_CALLERS = 64 };

struct reading {
    const struct timebase *timebase;
    struct record_file *file;
    struct catalog *catalog;
    struct profile *profile;
    uint32_t process;
};

static uint64_t ns_since_start(const struct timebase *timebase, uint64_t wall_ticks) {
    const struct record_header *header = timebase->header;
    return timebase_ns(timebase, wall_ticks - record_wall_ticks(header, header->start));
}

static void split_duration(const struct timebase *timebase, const struct record_call_parts *parts,
                           struct call *call) {
    uint64_t waited_ns = MIN(timebase_ns(timebase, parts->waited_ticks), call->duration_ns);
    call->worktime_ns = call->duration_ns - waited_ns;
    call->preempted_ns = MIN(timebase_ns(timebase, parts->preempted_ticks), waited_ns);
    call->blocked_ns = waited_ns - call->preempted_ns;
    bool is_cpu_time = timebase->header->clock == RECORD_CLOCK_CPU;
    if (is_cpu_time || timebase->header->no_waits)
        call->blocked_ns = call->preempted_ns = NOT_MEASURED;
    if (!is_cpu_time && timebase->header->no_waits) call->worktime_ns = NOT_MEASURED;
}

// False for one that was being written, or that ended before the window began.
static bool is_wanted(const struct timebase *timebase, const struct record_long_call *entry) {
    uint64_t window_ns = timebase_span_ns(timebase->header->start.ns, timebase->start_ns);
    return entry->ticks && ns_since_start(timebase, entry->end_ticks) >= window_ns;
}

static bool convert(const struct reading *reading, const struct record_long_call *entry,
                    bool is_open, struct call *call) {
    const struct timebase *timebase = reading->timebase;
    if (!is_wanted(timebase, entry)) return false;
    *call = (struct call){
        .function = catalog_function(reading->catalog, entry->function),
        .process = reading->process,
        .tid = entry->tid,
        .ending = is_open           ? CALL_UNFINISHED
                  : entry->returned ? CALL_RETURNED
                                    : CALL_CUT_OFF,
        .start_ns = ns_since_start(timebase, entry->start_ticks),
        .duration_ns = timebase_ns(timebase, entry->ticks),
    };
    split_duration(timebase, &entry->parts, call);
    return call->function != NO_FUNCTION;
}

// Fills `callers` from its end. A call with no node of its own is tallied in an ancestor's.
static void find_callers(const struct reading *reading, const struct record_path_tally *tally,
                         uint32_t callers[MOST_CALLERS], struct slow_call *slow) {
    size_t place = (uintptr_t)tally % sizeof(struct record_path);
    slow->callers_are_cut = true;
    if (place == offsetof(struct record_path, deeper)) return;
    const struct record_path *node =
        record_file_at(reading->file, (const void *)((uintptr_t)tally - place), sizeof *node);
    if (node && place == offsetof(struct record_path, own))
        node = record_file_at(reading->file, node->parent, sizeof *node);
    for (; node && node->index > 0;
         node = record_file_at(reading->file, node->parent, sizeof *node)) {
        uint32_t function = catalog_function(reading->catalog, node->function);
        if (slow->caller_count == MOST_CALLERS || function == NO_FUNCTION) return;
        callers[MOST_CALLERS - ++slow->caller_count] = function;
    }
    slow->callers_are_cut = false;
}

static int compare_callees(const void *left, const void *right) {
    return COMPARE(((const struct callee_time *)right)->ns, ((const struct callee_time *)left)->ns);
}

static void find_callees(const struct reading *reading, const struct record_call_parts *parts,
                         struct slow_call *slow) {
    G_STATIC_ASSERT((int)SLOW_CALLEES == (int)RECORD_LONG_CALLEES);
    uint64_t left_ns = slow->call.duration_ns;
    for (int i = 0; i < SLOW_CALLEES; i++) {
        if (!parts->callees[i]) continue;
        uint64_t ns = MIN(timebase_ns(reading->timebase, parts->callee_ticks[i]), left_ns);
        left_ns -= ns;
        if (ns)
            slow->callees[i] =
                (struct callee_time){catalog_function(reading->catalog, parts->callees[i]), ns};
    }
    qsort(slow->callees, SLOW_CALLEES, sizeof *slow->callees, compare_callees);
}

static void add_slowest(const struct reading *reading, const struct record_long_call *entry,
                        bool is_open) {
    struct slow_call slow = {0};
    uint32_t callers[MOST_CALLERS];
    if (!convert(reading, entry, is_open, &slow.call)) return;
    find_callers(reading, entry->path, callers, &slow);
    slow.callers = callers + MOST_CALLERS - slow.caller_count;
    find_callees(reading, &entry->parts, &slow);
    profile_add_slow_call(reading->profile, &slow);
}

// Both ends are rounded alike, and a disabled stretch is spanned, so that callees lie inside.
static void add_to_timeline(const struct reading *reading, const struct record_long_call *entry,
                            bool is_open) {
    struct call call;
    if (entry->ticks < reading->timebase->header->timeline_least_ticks ||
        !convert(reading, entry, is_open, &call)) {
        return;
    }
    call.duration_ns =
        timebase_span_ns(call.start_ns, ns_since_start(reading->timebase, entry->end_ticks));
    split_duration(reading->timebase, &entry->parts, &call);
    // What happened while recording was disabled is not known.
    if (entry->end_ticks - entry->start_ticks > entry->ticks + entry->ticks / 100)
        call.worktime_ns = call.blocked_ns = call.preempted_ns = NOT_MEASURED;
    g_array_append_val(reading->profile->timeline, call);
}

static void add_open_calls(const struct reading *reading, const GArray *open_calls,
                           bool has_timeline) {
    for (guint i = 0; i < open_calls->len; i++) {
        const struct open_call *open = &g_array_index(open_calls, struct open_call, i);
        if (open->is_primitive) add_slowest(reading, &open->call, true);
        if (has_timeline) add_to_timeline(reading, &open->call, true);
    }
}

static void add_phases(const struct reading *reading, const GArray *phases) {
    const struct timebase *timebase = reading->timebase;
    g_autoptr(GArray) timers = record_file_copy(reading->file, &timebase->header->timers,
                                                sizeof(struct record_timer), NULL);
    for (guint i = 0; i < phases->len; i++) {
        const struct record_long_call *entry = &g_array_index(phases, struct record_long_call, i);
        if (!is_wanted(timebase, entry) || entry->function - 1 >= timers->len) continue;
        g_autofree char *name = record_file_text(
            reading->file, g_array_index(timers, struct record_timer, entry->function - 1).name);
        uint64_t start_ns = ns_since_start(timebase, entry->start_ticks);
        uint64_t end_ns = ns_since_start(timebase, entry->end_ticks);
        profile_add_phase(reading->profile,
                          (struct long_phase){name, reading->process, entry->tid, start_ns,
                                              timebase_span_ns(start_ns, end_ns)});
    }
}

void long_calls_add(const struct capture *capture, struct catalog *catalog,
                    struct profile *profile) {
    const struct timebase *timebase = &capture->timebase;
    struct reading reading = {timebase, capture->file, catalog, profile,
                              profile->processes->len - 1};
    bool has_timeline = timebase->header->clock != RECORD_CLOCK_CPU;
    for (guint i = 0; i < capture->slowest->len; i++) {
        add_slowest(&reading, &g_array_index(capture->slowest, struct record_long_call, i), false);
    }
    for (guint i = 0; i < capture->timeline->len; i++) {
        add_to_timeline(&reading, &g_array_index(capture->timeline, struct record_long_call, i),
                        false);
    }
    for (guint i = 0; i < capture->snapshots->len; i++) {
        add_open_calls(&reading, g_array_index(capture->snapshots, struct snapshot, i).open_calls,
                       has_timeline);
    }
    if (has_timeline) {
        add_phases(&reading, capture->phases);
        g_array_index(profile->processes, struct process, reading.process).timeline_least_ns =
            MAX(timebase_ns(timebase, timebase->header->timeline_least_ticks), 1);
    }
    profile_settle_calls(profile);
}
