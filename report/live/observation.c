// Follows the records of a running process or of its descendants.
#include "report/live/observation.h"

#include <sys/resource.h>

#include "report/base/error.h"
#include "report/live/discovery.h"
#include "report/record/procfs.h"
#include "report/record/reader.h"
#include "report/record/record_set.h"
#include "report/record/subtraction.h"

// The search for descendants reads all of /proc, so on a busy machine it is repeated less often.
enum { SEARCH_PAUSE_NS = 50 * 1000 * 1000, PAUSE_PER_SEARCH_TIME = 10 };

struct target {
    struct discovery discovery;
    char *handle;  // the path of the discovery's descriptor, which outlasts the file's own name
    struct sighting sighting;
    struct capture *first, *last;  // `first` is NULL without a window, or if it came later
    GError *failure;               // why one of those could not be taken
};

struct observation {
    int32_t pid;
    bool follows_descendants;
    struct symbolizer *symbolizer;
    GPtrArray *targets;   // struct target
    GHashTable *running;  // the pids of the targets that have not ended
    // The most telling reason that a process gave for having no record.
    enum discovery_kind problem_kind;
    char *problem;
    uint64_t window_start_ns;  // 0 without a window
    uint64_t next_search_ns;
};

static void target_free(void *item) {
    struct target *target = item;
    discovery_clear(&target->discovery);
    capture_free(target->first);
    capture_free(target->last);
    g_clear_error(&target->failure);
    g_free(target->handle);
    g_free(target);
}

static bool fail_to_capture(const struct target *target, GError **error) {
    g_propagate_error(error, g_error_copy(target->failure));
    return false;
}

static void consider(struct observation *observation, int32_t pid) {
    if (g_hash_table_contains(observation->running, GINT_TO_POINTER(pid))) return;
    struct discovery discovery = discover_record(pid);
    if (discovery.kind != DISCOVERY_RECORD) {
        if (!observation->problem || discovery.kind > observation->problem_kind) {
            g_free(observation->problem);
            observation->problem = g_steal_pointer(&discovery.problem);
            observation->problem_kind = discovery.kind;
        }
        discovery_clear(&discovery);
        return;
    }
    struct target *target = g_new0(struct target, 1);
    target->discovery = discovery;
    target->handle = g_strdup_printf("/proc/self/fd/%d", discovery.descriptor);
    target->sighting =
        (struct sighting){.pid = pid, .root = discovery.root, .record_name = discovery.path};
    g_ptr_array_add(observation->targets, target);
    g_hash_table_add(observation->running, GINT_TO_POINTER(pid));
}

static void search_descendants(struct observation *observation) {
    uint64_t began = record_moment_now().ns;
    g_autoptr(GArray) pids = procfs_descendants(observation->pid);
    for (guint i = 0; i < pids->len; i++) consider(observation, g_array_index(pids, int32_t, i));
    uint64_t now = record_moment_now().ns;
    observation->next_search_ns = now + MAX(SEARCH_PAUSE_NS, (now - began) * PAUSE_PER_SEARCH_TIME);
}

// Each target takes a descriptor.
static void allow_many_files(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

struct observation *observation_new(int32_t pid, struct symbolizer *symbolizer, GError **error) {
    int32_t process = procfs_status(pid, "Tgid");  // `top -H` shows the ids of threads
    g_autoptr(Observation) observation = g_new0(struct observation, 1);
    observation->pid = process ? process : pid;
    observation->symbolizer = symbolizer;
    observation->targets = g_ptr_array_new_with_free_func(target_free);
    observation->running = g_hash_table_new(NULL, NULL);
    consider(observation, observation->pid);
    if (observation->targets->len == 0) {
        observation->follows_descendants = true;
        allow_many_files();
        search_descendants(observation);
    }
    if (observation->targets->len > 0) return g_steal_pointer(&observation);
    fail(error, "%s", observation->problem);
    return NULL;
}

void observation_free(struct observation *observation) {
    g_ptr_array_unref(observation->targets);
    g_hash_table_unref(observation->running);
    g_free(observation->problem);
    g_free(observation);
}

// Files in another mount namespace can be reached only while its process lives, so the symbolizer
// is made to open them early.
static void open_modules(const struct observation *observation, const struct target *target) {
    if (!target->sighting.root) return;
    g_autoptr(Capture) capture = capture_take(target->handle, target->sighting, NULL);
    g_autoptr(Profile) unused = profile_new();
    if (capture) record_add(capture, observation->symbolizer, unused, NULL);
}

bool observation_open_window(struct observation *observation, uint64_t *start_ns, GError **error) {
    for (guint i = 0; i < observation->targets->len; i++) {
        open_modules(observation, observation->targets->pdata[i]);
    }
    observation->window_start_ns = record_moment_now().ns;
    bool any = false;
    for (guint i = 0; i < observation->targets->len; i++) {
        struct target *target = observation->targets->pdata[i];
        target->first = capture_take(target->handle, target->sighting, &target->failure);
        any |= target->first != NULL;
    }
    // Each window begins at its capture, which on a busy machine can be much later.
    *start_ns = record_moment_now().ns;
    return any || fail_to_capture(observation->targets->pdata[0], error);
}

static void note_endings(struct observation *observation) {
    for (guint i = 0; i < observation->targets->len; i++) {
        struct target *target = observation->targets->pdata[i];
        if (target->sighting.end.ns || record_is_live_under(target->sighting.root, target->handle))
            continue;
        target->sighting.end = record_moment_now();
        g_hash_table_remove(observation->running, GINT_TO_POINTER(target->sighting.pid));
    }
}

static void take_in_newcomers(struct observation *observation) {
    guint known = observation->targets->len;
    consider(observation, observation->pid);  // a wrapper may end by becoming the program
    search_descendants(observation);
    for (guint i = known; i < observation->targets->len; i++) {
        open_modules(observation, observation->targets->pdata[i]);
    }
}

bool observation_update(struct observation *observation) {
    note_endings(observation);
    if (observation->follows_descendants && record_moment_now().ns >= observation->next_search_ns) {
        take_in_newcomers(observation);
    }
    if (g_hash_table_size(observation->running) > 0) return true;
    // A wrapper that is still there may start another program.
    int32_t task = 0;
    g_autoptr(GArray) mappings = procfs_mappings(observation->pid, &task);
    return observation->follows_descendants && mappings && mappings->len > 0;
}

static void capture_all(struct observation *observation) {
    note_endings(observation);
    for (guint i = 0; i < observation->targets->len; i++) {
        struct target *target = observation->targets->pdata[i];
        if (!target->failure)
            target->last = capture_take(target->handle, target->sighting, &target->failure);
    }
}

static void cut_to_window(struct target *target, uint64_t start_ns) {
    struct timebase *timebase = &target->last->timebase;
    struct record_moment start =
        record_moment_for(timebase->header, (struct record_moment){.ns = start_ns});
    timebase->start_ns = MAX(timebase->start_ns, start.ns);
    if (target->first) capture_subtract(target->last, target->first);
}

static bool add_target(guint index, struct profile *profile, void *context, GError **error) {
    const struct observation *observation = context;
    const struct target *target = observation->targets->pdata[index];
    if (!target->last) return fail_to_capture(target, error);
    return record_add(target->last, observation->symbolizer, profile, error);
}

static void describe_window(const struct observation *observation, struct profile *profile) {
    uint64_t wall_ns = 0;
    guint ended = 0;
    const struct timebase *first = NULL;
    for (guint i = 0; i < observation->targets->len; i++) {
        const struct target *target = observation->targets->pdata[i];
        if (!target->last) continue;
        const struct timebase *timebase = &target->last->timebase;
        struct record_moment start = {.ns = observation->window_start_ns};
        start = record_moment_for(timebase->header, start);
        wall_ns = MAX(wall_ns, timebase_span_ns(start.ns, timebase->end.ns));
        ended += !timebase->live;
        if (!first) first = timebase;
    }
    struct run *run = &profile->run;
    if (first)
        run->started += (int64_t)((first->start_ns - first->header->start.ns) / NS_PER_SECOND);
    if (observation->targets->len > 1) run->wall_ns = wall_ns;
    g_autofree char *ending = g_strconcat(run->ending, ", and this window closed", NULL);
    run->ending = profile_text(profile, ending);
    if (ended > 0 && observation->targets->len == 1) {
        const struct process *process = profile_process(profile, 0);
        profile_warn(profile, WARNING_ENDED_IN_WINDOW,
                     "Process %d %s during the window, which ends there.", process->pid,
                     process->ending);
    } else if (ended > 0) {
        profile_warn(profile, WARNING_ENDED_IN_WINDOW,
                     "Of these %u processes, %u ended during the window.",
                     observation->targets->len, ended);
    }
}

struct profile *observation_read(struct observation *observation, GError **error) {
    capture_all(observation);
    for (guint i = 0; observation->window_start_ns && i < observation->targets->len; i++) {
        struct target *target = observation->targets->pdata[i];
        if (target->last) cut_to_window(target, observation->window_start_ns);
    }
    g_autoptr(Profile) profile =
        record_set_collect(observation->targets->len, add_target, observation, error);
    if (!profile) return NULL;
    if (observation->window_start_ns) describe_window(observation, profile);
    if (observation->problem_kind == DISCOVERY_UNREADABLE) {
        profile_warn(profile, WARNING_LOST_PROCESSES, "Some calls may be missing: %s.",
                     observation->problem);
    }
    return g_steal_pointer(&profile);
}
