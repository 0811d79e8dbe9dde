// The timeline in the Trace Event Format, for Perfetto, chrome://tracing and speedscope. It is
// written piece by piece, and its times as decimal text, so that none loses a nanosecond.
#include <inttypes.h>
#include <jansson.h>

#include "report/base/figures.h"
#include "report/exports/exports.h"
#include "report/exports/labels.h"
#include "report/model/call_sections.h"

// Above every pid and tid of Linux, so that made-up ones meet no real one.
enum { FIRST_MADE_UP_ID = 1 << 22, FIRST_PHASE_TRACK = 1 << 24 };

struct trace {
    FILE *out;
    const struct profile *profile;
    const GPtrArray *labels;
    int64_t *pids;         // by process, each different
    uint64_t *origins_ns;  // by process: when it began, on the common axis
    bool has_events;
};

static void put_text(FILE *out, const char *text) {
    json_auto_t *string = json_string(text);
    json_dumpf(string, out, JSON_ENCODE_ANY);
}

static void put_microseconds(FILE *out, const char *key, uint64_t time_ns) {
    fprintf(out, ", \"%s\": %" PRIu64 ".%03u", key, time_ns / 1000, (unsigned)(time_ns % 1000));
}

// Leaves the object open.
static void begin_event(struct trace *trace, char phase, const char *name, uint32_t process,
                        int64_t tid) {
    fprintf(trace->out, "%s\n{\"ph\": \"%c\", \"name\": ", trace->has_events ? "," : "", phase);
    put_text(trace->out, name);
    fprintf(trace->out, ", \"pid\": %" PRId64 ", \"tid\": %" PRId64, trace->pids[process], tid);
    trace->has_events = true;
}

static void put_metadata(struct trace *trace, const char *kind, uint32_t process, int64_t tid,
                         const char *key, const char *text) {
    begin_event(trace, 'M', kind, process, tid);
    fprintf(trace->out, ", \"args\": {\"%s\": ", key);
    put_text(trace->out, text);
    fputs("}}", trace->out);
}

static void put_span(const struct trace *trace, const char *category, uint32_t process,
                     uint64_t start_ns, uint64_t duration_ns) {
    fprintf(trace->out, ", \"cat\": \"%s\"", category);
    put_microseconds(trace->out, "ts", amount_add(trace->origins_ns[process], start_ns));
    put_microseconds(trace->out, "dur", duration_ns);
}

static char *describe_dropped(uint64_t least_ns) {
    if (least_ns == 0) return g_strdup("no calls were kept");
    g_autofree char *time = figure_time(least_ns);
    return g_strdup_printf("calls shorter than %s were dropped", time);
}

// After an exec, and on several hosts, processes can have the same pid.
static void put_processes(struct trace *trace) {
    const struct profile *profile = trace->profile;
    uint64_t first_ns = UINT64_MAX;
    for (guint i = 0; i < profile->processes->len; i++) {
        uint64_t started_ns = profile_process(profile, i)->started_ns;
        if (started_ns > 0) first_ns = MIN(first_ns, started_ns);
    }
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < profile->processes->len; i++) {
        const struct process *process = profile_process(profile, i);
        bool is_free = process->pid > 0 && process->pid < FIRST_MADE_UP_ID &&
                       g_hash_table_add(taken, GINT_TO_POINTER(process->pid));
        trace->pids[i] = is_free ? process->pid : FIRST_MADE_UP_ID + (int64_t)i;
        trace->origins_ns[i] = process->started_ns > 0 ? process->started_ns - first_ns : 0;
        g_autofree char *name = label_process(profile, i);
        g_autofree char *dropped = describe_dropped(process->timeline_least_ns);
        put_metadata(trace, "process_name", i, 0, "name", name);
        put_metadata(trace, "process_labels", i, 0, "labels", dropped);
    }
}

static void put_threads(struct trace *trace) {
    for (guint i = 0; i < trace->profile->threads->len; i++) {
        const struct thread *thread = profile_thread(trace->profile, i);
        g_autofree char *name = label_printable(thread->name);
        put_metadata(trace, "thread_name", thread->process, thread->tid, "name", name);
    }
}

static void put_call(struct trace *trace, const struct call *call, uint64_t end_ns) {
    FILE *out = trace->out;
    begin_event(trace, 'X', trace->labels->pdata[call->function], call->process, call->tid);
    put_span(trace, "call", call->process, call->start_ns, end_ns - call->start_ns);
    fprintf(out, ", \"args\": {\"ending\": \"%s\"", call_ending_name(call->ending));
    if (is_measured(call->worktime_ns)) put_microseconds(out, "work_us", call->worktime_ns);
    if (is_measured(call->blocked_ns)) put_microseconds(out, "blocked_us", call->blocked_ns);
    if (is_measured(call->preempted_ns)) put_microseconds(out, "preempted_us", call->preempted_ns);
    fputs("}}", out);
}

// The format wants a thread's events to nest. A start and a duration are rounded apart, so a callee
// can seem to outlast its caller by a nanosecond.
static void put_calls(struct trace *trace) {
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(uint64_t));  // of the open calls
    for (guint i = 0; i < trace->profile->timeline->len; i++) {
        const struct call *call = profile_timeline_call(trace->profile, i);
        if (i > 0 && (call[-1].process != call->process || call[-1].tid != call->tid)) {
            g_array_set_size(ends, 0);
        }
        while (ends->len > 0 && g_array_index(ends, uint64_t, ends->len - 1) <= call->start_ns) {
            g_array_set_size(ends, ends->len - 1);
        }
        uint64_t end_ns = call_end_ns(call);
        if (ends->len > 0) end_ns = MIN(end_ns, g_array_index(ends, uint64_t, ends->len - 1));
        g_array_append_val(ends, end_ns);
        put_call(trace, call, end_ns);
    }
}

// Sections can overlap without nesting, so each takes the first track that is free.
static void put_sections(struct trace *trace) {
    g_autoptr(GPtrArray) sections = sections_in_time_order(trace->profile);
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(uint64_t));  // by track
    uint32_t process = 0;
    for (guint i = 0; i < sections->len; i++) {
        const struct section *section = sections->pdata[i];
        if (section->process != process) g_array_set_size(ends, 0);
        process = section->process;
        guint track = 0;
        while (track < ends->len && g_array_index(ends, uint64_t, track) > section->start_ns)
            track++;
        int64_t tid = FIRST_MADE_UP_ID + (int64_t)track;
        if (track == ends->len) {
            g_array_set_size(ends, track + 1);
            put_metadata(trace, "thread_name", process, tid, "name", "sections");
        }
        g_array_index(ends, uint64_t, track) = section->start_ns + section->wall_ns;
        g_autofree char *name = label_printable(section->name);
        begin_event(trace, 'X', name, process, tid);
        put_span(trace, "section", process, section->start_ns, section->wall_ns);
        putc('}', trace->out);
    }
}

// A thread's phases nest in each other, but not in its calls, so they get a track of their own.
static void put_phases(struct trace *trace) {
    int64_t track = FIRST_PHASE_TRACK;
    for (guint i = 0; i < trace->profile->phases->len; i++) {
        const struct long_phase *phase =
            &g_array_index(trace->profile->phases, struct long_phase, i);
        if (i == 0 || phase[-1].process != phase->process || phase[-1].tid != phase->tid) {
            g_autofree char *title = g_strdup_printf("phases of thread %d", phase->tid);
            put_metadata(trace, "thread_name", phase->process, ++track, "name", title);
        }
        g_autofree char *name = label_printable(phase->name);
        begin_event(trace, 'X', name, phase->process, track);
        put_span(trace, "phase", phase->process, phase->start_ns, phase->duration_ns);
        putc('}', trace->out);
    }
}

bool trace_write(FILE *out, const struct report *report, GError **error) {
    const struct profile *profile = report->profile;
    if (!view_check_timeline(profile, error)) return false;
    g_autoptr(GPtrArray) labels = labels_new(profile, OTHER_CALLS_LABEL, NULL);
    g_autofree int64_t *pids = g_new(int64_t, profile->processes->len);
    g_autofree uint64_t *origins_ns = g_new(uint64_t, profile->processes->len);
    struct trace trace = {out, profile, labels, pids, origins_ns, .has_events = false};
    fputs("{\"traceEvents\": [", out);
    put_processes(&trace);
    put_threads(&trace);
    put_calls(&trace);
    put_sections(&trace);
    put_phases(&trace);
    fputs("],\n\"displayTimeUnit\": \"ns\",\n\"otherData\": {\"command\": ", out);
    put_text(out, profile->run.command);
    fputs(", \"version\": \"callprof " CALLPROF_VERSION "\"", out);
    put_microseconds(out, "dropped_below_us", profile_timeline_least_ns(profile));
    fputs("}}\n", out);
    return true;
}
