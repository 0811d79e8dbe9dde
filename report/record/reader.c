// Reads a record into the profile model.
#include "report/record/reader.h"

#include <errno.h>

#include "report/base/shell_word.h"
#include "report/model/clocks.h"
#include "report/model/limits.h"
#include "report/model/path_joining.h"
#include "report/record/call_lengths.h"
#include "report/record/ending.h"
#include "report/record/long_calls.h"
#include "report/record/sampling.h"
#include "report/record/sections.h"
#include "report/record/snapshot.h"
#include "report/record/tallies.h"
#include "report/record/timers.h"

struct reading {
    const struct capture *capture;
    struct record_file *file;
    struct profile *profile;
    struct timebase timebase;
    struct catalog *catalog;
    struct clone_recursion *clones;  // may be NULL
    uint32_t process;
};

static char *command_line(const struct record_header *header) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    size_t size = MIN(header->command_size, sizeof header->command);
    for (size_t at = 0; at < size; at += strnlen(header->command + at, size - at) + 1) {
        g_ptr_array_add(words, g_strndup(header->command + at, size - at));
    }
    g_ptr_array_add(words, NULL);
    return shell_words((char **)words->pdata);
}

static void add_process(struct reading *reading) {
    const struct record_header *header = reading->file->header;
    g_autofree char *host = g_strndup(header->host, sizeof header->host);
    g_autofree char *command = command_line(header);
    g_autofree char *ending =
        ending_describe(header->ending, header->status, reading->timebase.live);
    struct process process = {
        .pid = header->pid,
        .rank = MAX(header->rank, NO_RANK),
        .host = host,
        .command = command,
        .ending = ending,
        .wall_ns = timebase_wall_ns(&reading->timebase),
        .started_ns = MIN(header->started_ns, INT64_MAX / 2),
    };
    reading->process = profile_add_process(reading->profile, &process);
}

static void add_run_facts(const struct reading *reading) {
    const struct record_header *header = reading->file->header;
    struct profile *profile = reading->profile;
    const struct process *process =
        &g_array_index(profile->processes, struct process, reading->process);
    struct run *run = &profile->run;
    const char *clock = clock_in_record(header->clock)->name;
    if (reading->process == 0) {
        run->command = process->command;
        run->ending = process->ending;
        run->clock = clock;
        run->started = (int64_t)(header->started_ns / 1000000000);
    }
    if (!g_str_equal(run->clock, clock)) run->clock = MIXED_CLOCKS;
    run->wall_ns = MAX(run->wall_ns, process->wall_ns);
    run->throttle |= header->throttle != 0;
    run->only |= header->only != 0;
    run->samples += reading->capture->samples;
    run->dropped_samples += reading->capture->dropped_samples;
    run->lost_calls += reading->capture->lost_calls;
}

static void warn_of_misuse(const struct record_header *header, struct profile *profile) {
    static const char *const consequences[RECORD_MISUSE_KINDS] = {
        [RECORD_MISUSE_SECTION_END] = "Ignored callprof_section_end with no section open",
        [RECORD_MISUSE_PHASE_END] = "Ignored callprof_phase_end with no phase open",
        [RECORD_MISUSE_NULL_NAME] = "Used (null) for a null name",
        [RECORD_MISUSE_LONG_NAME] = "Cut a name that was too long",
        [RECORD_MISUSE_DURATION] = "Ignored a duration that was negative, NaN or out of range",
    };
    for (int kind = 0; kind < RECORD_MISUSE_KINDS; kind++) {
        uint64_t count = header->misuses[kind];
        if (!count) continue;
        profile_warn(profile, WARNING_MISUSE, "%s, %" G_GUINT64_FORMAT " time%s in process %d.",
                     consequences[kind], count, count == 1 ? "" : "s", header->pid);
    }
}

static void warn_of_stack_switches(const struct record_header *header, struct profile *profile) {
    static const char *const causes[RECORD_SWITCH_KINDS] = {
        [RECORD_SWITCH_UNKNOWN] =
            "The program ran on a stack that makecontext did not set up, as the fibers and "
            "coroutines of Boost.Context do",
        [RECORD_SWITCH_BACK] =
            "A call returned that seemed to have been left by a jump, as happens with fibers, and "
            "with C++20 coroutines under clang's plain -finstrument-functions",
        [RECORD_SWITCH_THREAD] =
            "A coroutine moved to another thread before any hook had shown that it was suspended",
    };
    for (int kind = 0; kind < RECORD_SWITCH_KINDS; kind++) {
        if (!header->stack_switches[kind]) continue;
        // An unknown stack explains the returns too.
        if (kind == RECORD_SWITCH_BACK && header->stack_switches[RECORD_SWITCH_UNKNOWN]) continue;
        profile_warn(profile, WARNING_STACK_SWITCHES,
                     "%s. Callers and times can be wrong; each function's ncalls is not affected.",
                     causes[kind]);
    }
}

static void add_warnings(const struct reading *reading) {
    const struct record_header *header = reading->file->header;
    if (header->intruded) {
        profile_warn(
            reading->profile, WARNING_LOST_CALLS,
            "This kernel lacks MADV_WIPEONFORK, so a child made without fork(), as by _Fork "
            "or clone, wrote into its parent's tables; counts and callers may be wrong.");
    }
    if (header->shortages) {
        g_autofree char *room =
            header->file_error
                ? g_strdup_printf("room, as its record could not be made longer (%s)",
                                  g_strerror((int)header->file_error))
                : g_strdup("memory or disk space");
        profile_warn(reading->profile,
                     header->lost_calls ? WARNING_LOST_CALLS : WARNING_LOST_DETAIL,
                     "The profiler ran out of %s: %s.", room,
                     header->lost_calls ? "some calls are lost, and their time is their callers'"
                                        : "the counts are whole, but some detail is lost");
    }
    if (reading->timebase.unobserved) {
        profile_warn(reading->profile, WARNING_UNOBSERVED_ENDING,
                     "A process ended unobserved, so the calls that were open in it are timed only "
                     "up to its last hook. `callprof run` sees every ending.");
    }
    if (header->patch_error) {
        profile_warn(reading->profile, WARNING_UNPATCHED_HOOKS,
                     "Some hook calls could not be patched out (%s), so the hooks skipped them, "
                     "which is slower.",
                     header->patch_error == ENOEXEC ? "an unfamiliar call instruction"
                                                    : g_strerror(header->patch_error));
    }
    warn_of_misuse(header, reading->profile);
    warn_of_stack_switches(header, reading->profile);
    catalog_warn(reading->catalog);
}

static void count_inlined_calls(const struct reading *reading, const GArray *tallies) {
    uint64_t *sum = &reading->profile->run.inlined_calls;
    for (guint i = 0; i < tallies->len; i++) {
        const struct record_thread_edge *entry =
            &g_array_index(tallies, struct record_thread_edge, i);
        if (!catalog_callee_was_inlined(reading->catalog, entry->edge)) continue;
        for (int kind = 0; kind < RECORD_RECURSION_KINDS; kind++) {
            *sum = amount_add(*sum, entry->tallies[kind].calls);
        }
    }
}

static void add_tallies(struct reading *reading, const struct snapshot *snapshot,
                        struct thread *thread) {
    uint64_t *evened_out = &reading->profile->run.evened_out;
    *evened_out += snapshot->evened_out;
    g_autoptr(GArray) tallies = clone_recursion_of_thread(reading->clones, snapshot);
    g_autoptr(GArray) edges =
        tallies_to_edges(tallies, reading->catalog, &reading->timebase, evened_out);
    g_array_append_vals(thread->edges, edges->data, edges->len);
    count_inlined_calls(reading, tallies);
    if (reading->file->header->clock == RECORD_CLOCK_FAST) return;  // its hooks know no paths
    tallies_to_paths(snapshot->paths, edges, reading->file, reading->catalog, &reading->timebase,
                     thread->paths, evened_out);
    reading->profile->run.repairs += snapshot->thread.repairs;
}

static void add_threads(struct reading *reading, const GArray *snapshots) {
    for (guint i = 0; i < snapshots->len; i++) {
        const struct snapshot *snapshot = &g_array_index(snapshots, struct snapshot, i);
        if (snapshot->thread.shared) continue;
        g_autofree char *name = g_strndup(snapshot->thread.name, sizeof snapshot->thread.name);
        struct thread *thread =
            profile_add_thread(reading->profile, reading->process, snapshot->thread.tid, name);
        add_tallies(reading, snapshot, thread);
        if (reading->clones) paths_join(thread->paths, NULL);
    }
    struct thread *others = NULL;
    for (guint i = 0; i < snapshots->len; i++) {
        const struct snapshot *snapshot = &g_array_index(snapshots, struct snapshot, i);
        if (!snapshot->thread.shared) continue;
        if (!others)
            others = profile_add_thread(reading->profile, reading->process, 0, "other threads");
        add_tallies(reading, snapshot, others);
    }
    if (others) edges_combine(others->edges);
    if (others && reading->clones) paths_join(others->paths, NULL);
}

bool record_add(const struct capture *capture, struct symbolizer *symbolizer,
                struct profile *profile, GError **error) {
    struct record_file *file = capture->file;
    g_autoptr(Catalog) catalog =
        catalog_new(file, capture->timebase.sighting.root, symbolizer, profile);
    if (!record_file_check(file, error)) return false;
    g_autoptr(CloneRecursion) clones = clone_recursion_new(catalog, file);
    struct reading reading = {.capture = capture,
                              .file = file,
                              .profile = profile,
                              .timebase = capture->timebase,
                              .catalog = catalog,
                              .clones = clones};
    add_process(&reading);
    add_run_facts(&reading);
    uint32_t first_thread = profile->threads->len;
    add_threads(&reading, capture->snapshots);
    if (!file->damaged) {
        file->damaged = !limits_check_totals(profile, first_thread, &file->passed_limit);
    }
    if (clock_in_record(file->header->clock)->abilities & TIMES_EACH_CALL &&
        !file->header->no_lengths) {
        call_lengths_of_process(capture->lengths, catalog, &reading.timebase, profile);
        long_calls_add(capture, catalog, profile);
    }
    sections_add(capture, catalog, clones, profile, reading.process);
    timers_add(capture->timer_tallies, file, &reading.timebase, profile);
    profile_blank_unmeasured(profile, clock_in_record(file->header->clock)->abilities);
    sampling_check(capture, profile);
    add_warnings(&reading);
    return record_file_check(file, error);
}

bool record_read(const char *path, struct symbolizer *symbolizer, struct profile *profile,
                 GError **error) {
    g_autoptr(Capture) capture = capture_take(path, (struct sighting){0}, error);
    return capture && record_add(capture, symbolizer, profile, error);
}
