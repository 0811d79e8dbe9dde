// Runs a command under the profiler.
#include "report/launch/launch.h"

#include <poll.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/base/shell_word.h"
#include "report/launch/interruptions.h"
#include "report/launch/keeper.h"
#include "report/launch/lookout.h"
#include "report/launch/sampler.h"
#include "report/launch/watcher.h"
#include "report/record/ending.h"
#include "report/record/record_file.h"
#include "report/record/record_set.h"
#include "report/sampling/service.h"

// A process that has changed its root folder cannot wake the launcher to ask for marks.
enum { REQUEST_POLL_NS = 20 * 1000 * 1000 };
// How long an enclosed command has to clean up after Ctrl-C.
enum { GRACE_NS = 1000 * 1000 * 1000 };

static char **prepend(char **environment, const char *name, const char *value) {
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strconcat(value, old && *old ? ":" : NULL, old, NULL);
    return g_environ_setenv(environment, name, joined, TRUE);
}

static char **make_environment(const struct workspace *workspace,
                               const struct launch_options *options) {
    const char *const settings[][2] = {
        {BOARD_VARIABLE, workspace->board_path},
        {RECORDS_VARIABLE, workspace->record_folders[0]},
        {"CALLPROF_CLOCK", options->clock->option},
        {"CALLPROF_THROTTLE", options->throttle ? "1" : "0"},
    };
    char **environment = prepend(g_get_environ(), "LD_PRELOAD", workspace->library);
    // AddressSanitizer otherwise refuses to start behind another preloaded library.
    environment = prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
    }
    return environment;
}

// How much longer to wait; UINT64_MAX for as long as it takes.
static uint64_t patience_ns(const struct child *child, const struct launch_options *options) {
    if (!child->ended) return UINT64_MAX;
    if (child->interrupted_late) return 0;
    uint64_t waited = record_moment_now().ns - child->end.ns;
    return child->has_descendants && waited < options->linger_ns ? options->linger_ns - waited : 0;
}

static void await_events(struct child *child, struct watcher *watcher, uint64_t wait_ns) {
    struct pollfd sources[] = {{watcher->events, POLLIN, 0},
                               {child->signals, POLLIN, 0},
                               {child->enclosure.errors[0], POLLIN, 0}};
    struct timespec timeout = {(time_t)(wait_ns / 1000000000), (long)(wait_ns % 1000000000)};
    ppoll(sources, G_N_ELEMENTS(sources), wait_ns == UINT64_MAX ? NULL : &timeout, NULL);
    if (sources[0].revents) watcher_handle_events(watcher);
    if (sources[1].revents) child_handle_signals(child);
    if (sources[2].revents) enclosure_read(&child->enclosure);
}

// The time left until an enclosed command is killed. An interruption brings `deadline_ns` nearer.
static uint64_t time_left_ns(const struct child *child, uint64_t *deadline_ns) {
    uint64_t now_ns = record_moment_now().ns;
    if (child->enclosed && child->interrupted_by) {
        *deadline_ns = MIN(*deadline_ns, now_ns + GRACE_NS);
    }
    if (*deadline_ns == UINT64_MAX) return UINT64_MAX;
    return *deadline_ns > now_ns ? *deadline_ns - now_ns : 0;
}

static void end_enclosed(struct launch *launch) {
    struct child *child = &launch->child;
    launch->timed_out = !child->ended && !child->interrupted_by;
    bool ended = child->ended;
    launch->left_processes = child_kill_group(child) && ended;
    enclosure_read(&child->enclosure);
}

static struct known_records records_known_to(const struct watcher *watcher) {
    return (struct known_records){watcher->running, watcher->ends};
}

// NULL unless the kernel takes samples.
static struct service *start_samples(const struct launch *launch,
                                     const struct launch_options *options) {
    if (!options->perf_sampler) return NULL;
    perf_sampler_start(options->perf_sampler);
    struct process_facts facts = {.rank = options->rank, .statuses = launch->child.statuses};
    return service_new(options->perf_sampler, options->symbolizer, facts);
}

// Returns how soon to call it again.
static uint64_t take_samples(struct perf_sampler *perf_sampler, struct service *service,
                             struct watcher *watcher) {
    if (!service) return UINT64_MAX;
    watcher_search(watcher);
    service_answer(service, records_known_to(watcher));
    return perf_sampler_update(perf_sampler, records_known_to(watcher));
}

static void stop_samples(struct perf_sampler *perf_sampler, struct service *service,
                         const struct watcher *watcher) {
    if (!service) return;
    service_finish(service, records_known_to(watcher));
    perf_sampler_stop(perf_sampler, records_known_to(watcher));
}

static void supervise(struct launch *launch, struct watcher *watcher,
                      const struct launch_options *options) {
    struct service *service = start_samples(launch, options);
    struct sampler *sampler = options->clock->is_sampled ? sampler_new() : NULL;
    struct lookout *lookout = lookout_new();
    g_autoptr(Keeper) keeper = keeper_new(options->symbolizer);
    uint64_t deadline_ns =
        options->timeout_ns ? launch->child.start.ns + options->timeout_ns : UINT64_MAX;
    for (uint64_t wait_ns; (wait_ns = patience_ns(&launch->child, options));) {
        uint64_t left_ns = time_left_ns(&launch->child, &deadline_ns);
        if (left_ns == 0) break;
        wait_ns = MIN(wait_ns, left_ns);
        uint64_t sighting_ns = lookout_look(lookout, watcher);
        wait_ns = MIN(wait_ns, sighting_ns);
        // The sampler cannot wait that long to learn what runs.
        uint64_t search_ns = sampler ? watcher_search(watcher) : UINT64_MAX;
        uint64_t look_ns = keeper_look(keeper, watcher->running);
        wait_ns = MIN(wait_ns, MIN(search_ns, look_ns));
        uint64_t round_ns = take_samples(options->perf_sampler, service, watcher);
        wait_ns = MIN(wait_ns, round_ns);
        if (options->selection) wait_ns = MIN(wait_ns, REQUEST_POLL_NS);
        if (sampler && g_hash_table_size(watcher->running)) wait_ns = sampler_interval_ns(sampler);
        await_events(&launch->child, watcher, wait_ns);
        if (options->selection) selection_answer(options->selection, launch->workspace->board);
        if (sampler) sampler_sample(sampler, watcher->running);
    }
    if (options->enclosed) end_enclosed(launch);
    watcher_handle_events(watcher);
    stop_samples(options->perf_sampler, service, watcher);
    g_clear_pointer(&sampler, sampler_free);
    lookout_finish(lookout);
    launch->workspace->board->closed = true;
}

static void describe_run(struct launch *launch, const struct launch_options *options,
                         guint records_found) {
    struct profile *profile = launch->profile;
    const struct child *child = &launch->child;
    enum record_ending ending = RECORD_NOT_ENDED;
    int status = 0;
    child_ending(child, child->pid, &ending, &status);
    g_autofree char *ending_text = ending_describe(ending, status, false);
    g_autofree char *command = shell_words(options->command);
    profile->run.command = profile_text(profile, command);
    profile->run.ending = profile_text(profile, ending_text);
    profile->run.wall_ns = MAX(profile->run.wall_ns, child->end.ns - child->start.ns);

    const struct board *board = launch->workspace->board;
    if (board->unrecorded_processes) {
        profile_warn(profile, WARNING_LOST_PROCESSES,
                     "The calls of %u process(es) are lost, for want of a record file: %s.",
                     board->unrecorded_processes, g_strerror(board->unrecorded_error));
    }
    if (board->unanswered) {
        profile_warn(profile, WARNING_UNAPPLIED_OPTIONS,
                     "The options that name functions could not be applied to every module.");
    }
    if (launch->records_made > records_found) {
        profile_warn(profile, WARNING_LOST_PROCESSES,
                     "The calls of %u process(es) are lost, as their records were deleted during "
                     "the run; choose a folder that the command leaves alone.",
                     launch->records_made - records_found);
    }
    if (access(launch->workspace->board_path, F_OK) != 0) {
        profile_warn(profile, WARNING_LOST_PROCESSES,
                     "callprof's folder in /dev/shm was deleted during the run, so programs that "
                     "started after that were not recorded. systemd does this at logout, unless "
                     "you have run `loginctl enable-linger`.");
    }
    if (child->has_descendants) {
        profile_warn(profile, WARNING_LEFT_RUNNING,
                     "The command left processes running, whose later calls are missing; "
                     "--linger waits longer for them.");
    }
}

// The profile has a process for each of `records`, in their order.
static void join_samples(struct launch *launch, const GPtrArray *records,
                         const struct launch_options *options) {
    g_autofree uint64_t *starts_ns = g_new0(uint64_t, records->len);
    for (guint i = 0; i < records->len; i++) {
        g_autoptr(RecordFile) file = record_file_open(records->pdata[i], false, NULL);
        if (file) starts_ns[i] = record_moment_from(file->header, file->header->start).ns;
    }
    struct process_facts facts = {
        .ran_at_ns = starts_ns, .rank = options->rank, .statuses = launch->child.statuses};
    perf_sampler_join(options->perf_sampler, NULL, launch->profile, &facts);
}

static bool read_records(struct launch *launch, GPtrArray *records,
                         const struct launch_options *options, GError **error) {
    guint found = records->len;
    launch->profile = record_set_read(records, options->symbolizer, error);
    if (!launch->profile) return false;
    if (options->perf_sampler) join_samples(launch, records, options);
    describe_run(launch, options, found);
    return true;
}

static void announce_presence(struct board *board) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&board->launcher, &attributes);
    pthread_mutexattr_destroy(&attributes);
    pthread_mutex_lock(&board->launcher);
}

bool launch_run(struct launch *launch, const struct launch_options *options, GError **error) {
    size_t board_size =
        options->selection ? sizeof(struct board) : offsetof(struct board, requests);
    child_prepare(&launch->child);
    launch->workspace = workspace_new(options->folder, board_size, error);
    if (!launch->workspace) return false;
    if (options->selection) selection_post(options->selection, launch->workspace->board);
    if (options->only) launch->workspace->board->only = true;
    launch->child.enclosed = options->enclosed;
    g_auto(GStrv) environment = make_environment(launch->workspace, options);
    g_autoptr(GPtrArray) records = NULL;
    struct watcher watcher;
    watcher_start(&watcher, launch->workspace);
    announce_presence(launch->workspace->board);
    if (child_start(&launch->child, options->command, environment, error)) {
        supervise(launch, &watcher, options);
        launch->records_made = launch->workspace->board->records;
        records = workspace_records(launch->workspace);
        watcher_note_endings(&watcher, &launch->child, records);
    }
    pthread_mutex_unlock(&launch->workspace->board->launcher);
    watcher_clear(&watcher);
    if (options->reading_notice) interruptions_allow_second(options->reading_notice);
    // Its records can take long to read, and describe no whole run.
    if (options->enclosed && (launch->timed_out || launch->child.interrupted_by)) {
        return fail(error, "%s was stopped", options->command[0]);
    }
    return records && read_records(launch, records, options, error);
}

uint64_t launch_command_ns(const struct launch *launch) {
    uint64_t wall_ns = launch->child.end.ns - launch->child.start.ns;
    return wall_ns - MIN(wall_ns, launch->workspace->board->waited_ns);
}

void launch_clear(struct launch *launch) {
    g_clear_pointer(&launch->workspace, workspace_free);
    g_clear_pointer(&launch->profile, profile_free);
    child_clear(&launch->child);
}
