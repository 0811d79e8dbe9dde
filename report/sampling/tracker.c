// Hands each event to its thread or its process.
#include "report/sampling/tracker.h"

#include "report/record/record_file.h"

static void clear_stretch(void *item) {
    const struct stretch *stretch = item;
    image_release(stretch->image);
    stack_release(stretch->stack);
}

GArray *stretches_new(void) {
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(struct stretch));
    g_array_set_clear_func(stretches, clear_stretch);
    return stretches;
}

struct tracker *tracker_new(struct events *events) {
    struct tracker tracker = {
        .context = {.events = events, .stretches = stretches_new()},
        .events = events,
        .files = code_files_new(),
        .processes = g_hash_table_new(NULL, NULL),
        .tasks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)task_free),
        .sleepers = g_hash_table_new(NULL, NULL),
    };
    return g_memdup2(&tracker, sizeof tracker);
}

void tracker_free(struct tracker *tracker) {
    GHashTableIter processes;
    g_hash_table_iter_init(&processes, tracker->processes);
    for (void *process; g_hash_table_iter_next(&processes, NULL, &process);) {
        running_process_end(process, 0, false);
    }
    g_hash_table_unref(tracker->processes);
    g_hash_table_unref(tracker->tasks);
    g_hash_table_unref(tracker->sleepers);
    g_array_unref(tracker->context.stretches);
    code_files_free(tracker->files);
    g_free(tracker);
}

static struct task *find_task(const struct tracker *tracker, int32_t tid) {
    return g_hash_table_lookup(tracker->tasks, GINT_TO_POINTER(tid));
}

static struct running_process *find_process(const struct tracker *tracker, int32_t pid) {
    return g_hash_table_lookup(tracker->processes, GINT_TO_POINTER(pid));
}

static void end_task(struct tracker *tracker, struct task *task, uint64_t time_ns, bool by_exec) {
    struct running_process *process = task->process;
    task_end(task, time_ns);
    g_hash_table_remove(tracker->sleepers, task);
    g_hash_table_remove(tracker->tasks, GINT_TO_POINTER(task->tid));
    if (--process->threads > 0) return;
    g_hash_table_remove(tracker->processes, GINT_TO_POINTER(process->image->pid));
    running_process_end(process, time_ns, by_exec);
}

// A thread that calls exec takes the process's id, and leaves no event under its own.
static void end_process(struct tracker *tracker, const struct event *event) {
    const struct running_process *process = find_process(tracker, event->pid);
    if (!process) return;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    GHashTableIter tasks;
    g_hash_table_iter_init(&tasks, tracker->tasks);
    for (void *task; g_hash_table_iter_next(&tasks, NULL, &task);) {
        if (((struct task *)task)->process == process) g_ptr_array_add(own, task);
    }
    for (guint i = 0; i < own->len; i++) {
        end_task(tracker, own->pdata[i], event->time_ns, event->kind == EVENT_EXEC);
    }
}

// Its process is made too, if need be, with the code of `parent`.
static struct task *add_task(struct tracker *tracker, const struct event *event, const char *name,
                             const struct running_process *parent) {
    struct task *stale = find_task(tracker, event->tid);
    if (stale) end_task(tracker, stale, stale->accounted_ns, false);
    struct running_process *process = find_process(tracker, event->pid);
    if (!process) {
        process = running_process_new(event->pid, event->time_ns, name, parent);
        g_hash_table_insert(tracker->processes, GINT_TO_POINTER(event->pid), process);
    }
    process->threads++;
    struct task *task = g_new(struct task, 1);
    *task = (struct task){.context = &tracker->context, .process = process, .tid = event->tid};
    g_strlcpy(task->name, name, sizeof task->name);
    g_hash_table_insert(tracker->tasks, GINT_TO_POINTER(event->tid), task);
    return task;
}

static void note_fork(struct tracker *tracker, const struct event *event) {
    if (event->pid != event->parent.pid) end_process(tracker, event);  // whose exit was lost
    const struct task *parent = find_task(tracker, event->parent.tid);
    add_task(tracker, event, parent ? parent->name : "", find_process(tracker, event->parent.pid));
}

static void note_mapping(struct tracker *tracker, struct task *task, const struct event *event) {
    const struct event_mapping *mapping = &event->mapping;
    struct code_range range = {.start = mapping->start, .end = mapping->start + mapping->size};
    range.file = code_files_open(tracker->files, event->pid, mapping, &range.bias);
    code_map_add(task->process->map, range);
}

// A thread whose waking was lost would seem to sleep on. One that sleeps undisturbed has made no
// records of late, so it has lost none.
static void doubt_states(struct tracker *tracker, uint64_t time_ns) {
    GHashTableIter tasks;
    g_hash_table_iter_init(&tasks, tracker->tasks);
    for (void *item; g_hash_table_iter_next(&tasks, NULL, &item);) {
        struct task *task = item;
        if (task->state != TASK_BLOCKED || !task->waiting) task_change(task, TASK_UNKNOWN, time_ns);
    }
}

static void note_loss(struct tracker *tracker, const struct event *event) {
    tracker->context.lost_ns = MAX(tracker->context.lost_ns, event->time_ns);
    if (event->kind == EVENT_LOST_SAMPLES) {
        tracker->lost_samples += event->lost;
        tracker->has_lost_samples = true;
    } else if (event->lost) {
        tracker->lost_switches += event->lost;
        doubt_states(tracker, event->time_ns);
    }
}

static void note_in_task(struct tracker *tracker, struct task *task, const struct event *event) {
    switch (event->kind) {
    case EVENT_SAMPLE:
        return task_sample(task, event);
    case EVENT_MAPPING:
        return note_mapping(tracker, task, event);
    case EVENT_NAME:
        g_strlcpy(task->name, event->name, sizeof task->name);
        return;
    case EVENT_EXIT:
        return end_task(tracker, task, event->time_ns, false);
    case EVENT_BLOCKS:
        g_hash_table_add(tracker->sleepers, task);
        return task_change(task, TASK_BLOCKED, event->time_ns);
    default:
        return task_change(task, event->kind == EVENT_RUNS ? TASK_RUNNING : TASK_PREEMPTED,
                           event->time_ns);
    }
}

static void note_event(const struct event *event, void *context) {
    struct tracker *tracker = context;
    if (event->kind == EVENT_LOST_SAMPLES || event->kind == EVENT_LOST_SWITCHES) {
        return note_loss(tracker, event);
    }
    if (event->kind == EVENT_FORK) return note_fork(tracker, event);
    if (event->kind == EVENT_EXEC) {
        end_process(tracker, event);
        return task_change(add_task(tracker, event, event->name, NULL), TASK_RUNNING,
                           event->time_ns);
    }
    struct task *task = find_task(tracker, event->tid);
    // Its fork was lost, unless these are its last moments, or those before the first exec.
    if (!task && event->kind == EVENT_SAMPLE && !event->sample.in_kernel) {
        task = add_task(tracker, event, "", NULL);
    }
    if (task) note_in_task(tracker, task, event);
}

void tracker_drain(struct tracker *tracker, uint64_t until_ns) {
    events_drain(tracker->events, until_ns, note_event, tracker);
}

void tracker_look(struct tracker *tracker, uint64_t deadline_ns) {
    GHashTableIter sleepers;
    g_hash_table_iter_init(&sleepers, tracker->sleepers);
    for (void *task; g_hash_table_iter_next(&sleepers, &task, NULL);) {
        if (!task_look(task)) g_hash_table_iter_remove(&sleepers);
        if (record_moment_now().ns > deadline_ns) break;
    }
}

void tracker_settle(struct tracker *tracker, uint64_t until_ns, bool wholly) {
    GHashTableIter tasks;
    g_hash_table_iter_init(&tasks, tracker->tasks);
    for (void *task; g_hash_table_iter_next(&tasks, NULL, &task);) {
        task_settle(task, until_ns, wholly);
    }
}

// The kernel never tells of a loss on a processor that the command does not come back to.
uint64_t tracker_lost_samples(const struct tracker *tracker) {
    if (!tracker->has_lost_samples) return 0;
    uint64_t written_off_ns = MAX(tracker->context.written_off_ns, 0);
    return MAX(tracker->lost_samples, written_off_ns / tracker->events->period_ns);
}
