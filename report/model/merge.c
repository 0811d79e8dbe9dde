// Adds one profile to another.
#include "report/model/merge.h"

#include "report/model/clocks.h"
#include "report/model/lengths.h"
#include "report/model/lines.h"
#include "report/model/slow_calls.h"

static const char *shared_text(const char *one, const char *other, const char *otherwise) {
    return g_str_equal(one, other) ? one : otherwise;
}

static void add_run(struct profile *sum, const struct run *part) {
    struct run *run = &sum->run;
    if (!g_str_equal(run->clock, part->clock)) {
        profile_warn(sum, WARNING_MIXED_CLOCKS,
                     "These profiles were taken with different clocks, so their times are "
                     "not comparable.");
    }
    if (run->throttle != part->throttle || run->only != part->only) {
        profile_warn(sum, WARNING_MIXED_OPTIONS,
                     "Only some of these profiles were taken with --throttle or --only, so "
                     "their counts are not comparable.");
    }
    run->command = shared_text(run->command, part->command, SEVERAL_COMMANDS);
    run->ending = shared_text(run->ending, part->ending, "ended in different ways");
    run->clock = shared_text(run->clock, part->clock, MIXED_CLOCKS);
    run->throttle |= part->throttle;
    run->only |= part->only;
    run->started = MIN(run->started, part->started);
    run->wall_ns += part->wall_ns;
    run->samples += part->samples;
    run->dropped_samples += part->dropped_samples;
    run->repairs += part->repairs;
    run->lost_calls += part->lost_calls;
    run->inlined_calls = amount_add(run->inlined_calls, part->inlined_calls);
    run->evened_out = amount_add(run->evened_out, part->evened_out);
    run->lost_samples = amount_add(run->lost_samples, part->lost_samples);
    run->cut_stacks = amount_add(run->cut_stacks, part->cut_stacks);
}

// Returns, for each function id of `part`, its id in `sum`.
static uint32_t *add_functions(struct profile *sum, const struct profile *part) {
    uint32_t *ids = g_new0(uint32_t, part->functions->len);
    for (uint32_t id = 1; id < part->functions->len; id++) {
        ids[id] = profile_add_function(sum, profile_function(part, id));
    }
    return ids;
}

static void copy_edges(GArray *copies, const GArray *edges, const uint32_t *ids) {
    g_array_append_vals(copies, edges->data, edges->len);
    for (guint i = 0; i < copies->len; i++) {
        struct edge *edge = &g_array_index(copies, struct edge, i);
        edge->caller = ids[edge->caller];
        edge->callee = ids[edge->callee];
    }
}

static void copy_lengths(GArray *copies, const GArray *lengths, const uint32_t *ids) {
    for (guint i = 0; i < lengths->len; i++) {
        struct lengths copy = g_array_index(lengths, struct lengths, i);
        copy.function = ids[copy.function];
        lengths_array_add(copies, &copy);
    }
    lengths_array_combine(copies);
}

static void add_process(struct profile *sum, const struct process *process, const uint32_t *ids) {
    uint32_t index = profile_add_process(sum, process);
    copy_lengths(profile_process(sum, index)->lengths, process->lengths, ids);
}

static void add_thread(struct profile *sum, const struct thread *thread, uint32_t first_process,
                       const uint32_t *ids) {
    struct thread *copy =
        profile_add_thread(sum, first_process + thread->process, thread->tid, thread->name);
    copy_edges(copy->edges, thread->edges, ids);
    g_array_append_vals(copy->paths, thread->paths->data, thread->paths->len);
    for (guint i = 0; i < copy->paths->len; i++) {
        struct path *path = &g_array_index(copy->paths, struct path, i);
        path->function = ids[path->function];
    }
}

static void add_section(struct profile *sum, const struct section *section, uint32_t first_process,
                        const uint32_t *ids) {
    struct section *copy =
        profile_add_section(sum, first_process + section->process, section->name);
    copy->start_ns = section->start_ns;
    copy->wall_ns = section->wall_ns;
    copy_edges(copy->edges, section->edges, ids);
    copy_lengths(copy->lengths, section->lengths, ids);
}

static void add_timers(struct profile *sum, const GArray *timers) {
    g_autofree uint32_t *indexes = g_new0(uint32_t, timers->len);
    for (guint i = 0; i < timers->len; i++) {
        const struct timer *timer = &g_array_index(timers, struct timer, i);
        uint32_t parent = timer->parent == NO_PARENT ? NO_PARENT : indexes[timer->parent];
        indexes[i] = profile_add_timer(sum, parent, timer->name, timer->count, timer->total_ns);
    }
}

static void add_lines(struct profile *sum, const struct profile *part, const uint32_t *ids) {
    if (part->lines->len == 0) return;
    for (guint i = 0; i < part->lines->len; i++) {
        struct source_line line = *profile_line(part, i);
        line.function = ids[line.function];
        profile_add_line(sum, &line);
    }
    profile_combine_lines(sum);
}

static void add_slow_call(struct profile *sum, struct slow_call slow, uint32_t first_process,
                          const uint32_t *ids) {
    g_autofree uint32_t *callers = g_new(uint32_t, slow.caller_count);
    for (uint32_t i = 0; i < slow.caller_count; i++) callers[i] = ids[slow.callers[i]];
    slow.callers = callers;
    for (int i = 0; i < SLOW_CALLEES; i++) slow.callees[i].function = ids[slow.callees[i].function];
    slow.call.function = ids[slow.call.function];
    slow.call.process += first_process;
    profile_add_slow_call(sum, &slow);
}

static void add_calls(struct profile *sum, const struct profile *part, uint32_t first_process,
                      const uint32_t *ids) {
    for (guint i = 0; i < part->slowest->len; i++) {
        add_slow_call(sum, *profile_slow_call(part, i), first_process, ids);
    }
    for (guint i = 0; i < part->timeline->len; i++) {
        struct call call = *profile_timeline_call(part, i);
        call.function = ids[call.function];
        call.process += first_process;
        g_array_append_val(sum->timeline, call);
    }
    for (guint i = 0; i < part->phases->len; i++) {
        struct long_phase phase = g_array_index(part->phases, struct long_phase, i);
        phase.process += first_process;
        profile_add_phase(sum, phase);
    }
    profile_settle_calls(sum);
}

void profile_merge(struct profile *sum, const struct profile *part) {
    uint32_t first_process = sum->processes->len;
    if (first_process == 0) {
        profile_set_run(sum, &part->run);
    } else {
        add_run(sum, &part->run);
    }
    g_autofree uint32_t *ids = add_functions(sum, part);
    for (guint i = 0; i < part->processes->len; i++) {
        add_process(sum, profile_process(part, i), ids);
    }
    for (guint i = 0; i < part->threads->len; i++) {
        add_thread(sum, profile_thread(part, i), first_process, ids);
    }
    for (guint i = 0; i < part->sections->len; i++) {
        add_section(sum, profile_section(part, i), first_process, ids);
    }
    add_timers(sum, part->timers);
    add_lines(sum, part, ids);
    add_calls(sum, part, first_process, ids);
    for (guint i = 0; i < part->vias->len; i++) {
        const struct via *via = &g_array_index(part->vias, struct via, i);
        profile_set_via(sum, ids[via->caller], ids[via->callee], via->frames);
    }
    for (guint i = 0; i < part->warnings->len; i++) {
        const struct warning *warning = &g_array_index(part->warnings, struct warning, i);
        profile_warn(sum, warning->kind, "%s", warning->message);
    }
}
