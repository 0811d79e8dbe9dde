// Takes stretches from the collector, names them, and adds them to the sums.
#include "report/sampling/perf_sampler.h"

#include <sys/resource.h>

#include "report/model/clocks.h"
#include "report/sampling/collector.h"

enum {
    ROUND_NS = 20 * 1000 * 1000,
    LONGEST_STRETCH_NS = 1000 * 1000 * 1000,  // as tasks keep time back for less than this
    NOTABLE_LOSS = 100,                       // one sample in so many
};

struct window {
    struct sums *sums;
    struct losses earlier;
};

struct perf_sampler {
    struct events *events;
    struct collector *collector;  // NULL until the start
    struct namer *namer;
    struct record_watch *records;
    GPtrArray *windows;  // struct window; the first is the whole run
    struct chain chain;
    // Stretches wait for a round, so that the records have told what happened in their time.
    GArray *waiting;
    uint64_t taken_ns, summed_ns;  // when those were taken, and the ones before them
    struct losses losses;
};

static void free_window(void *item) {
    sums_free(((struct window *)item)->sums);
    g_free(item);
}

struct window *perf_sampler_open_window(struct perf_sampler *sampler) {
    struct window *window = g_new(struct window, 1);
    *window = (struct window){sums_new(record_moment_now().ns), sampler->losses};
    g_ptr_array_add(sampler->windows, window);
    return window;
}

void perf_sampler_close_window(struct perf_sampler *sampler, struct window *window) {
    g_ptr_array_remove(sampler->windows, window);
}

struct perf_sampler *perf_sampler_open(struct symbolizer *symbolizer, bool has_hooks,
                                       GError **error) {
    struct events *events = events_open(has_hooks, error);
    if (!events) return NULL;
    struct perf_sampler *sampler = g_new(struct perf_sampler, 1);
    *sampler = (struct perf_sampler){
        .events = events,
        .namer = namer_new(symbolizer),
        .windows = g_ptr_array_new_with_free_func(free_window),
        .chain.functions = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
    };
    sampler->records = record_watch_new(sampler->namer);
    perf_sampler_open_window(sampler);
    return sampler;
}

void perf_sampler_free(struct perf_sampler *sampler) {
    g_clear_pointer(&sampler->waiting, g_array_unref);
    g_ptr_array_unref(sampler->windows);
    g_clear_pointer(&sampler->collector, collector_free);
    record_watch_free(sampler->records);
    namer_free(sampler->namer);
    g_array_unref(sampler->chain.functions);
    events_close(sampler->events);
    g_free(sampler);
}

// Each file of code takes a descriptor. The command has been forked, and keeps its own limit.
void perf_sampler_start(struct perf_sampler *sampler) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    sampler->collector = collector_start(sampler->events);
}

static void add_stretch(struct perf_sampler *sampler, const struct stretch *stretch) {
    const struct periods *periods = record_watch_periods(sampler->records, stretch->image);
    struct period period = {stretch->from_ns, stretch->to_ns + 1};
    if (periods_disabled_ns(periods, period) == period.to_ns - period.from_ns) return;
    chain_find(&sampler->chain, stretch, sampler->namer);
    for (guint i = 0; i < sampler->windows->len; i++) {
        const struct window *window = sampler->windows->pdata[i];
        sums_add(window->sums, stretch, &sampler->chain, periods);
    }
}

static void read_records(struct perf_sampler *sampler, struct known_records records) {
    uint64_t since_ns = sampler->summed_ns;
    record_watch_update(sampler->records, records, since_ns - MIN(since_ns, LONGEST_STRETCH_NS));
}

// Sums the stretches that have waited, and makes `next` wait, which were taken at `taken_ns`.
static void move_on(struct perf_sampler *sampler, GArray *next, uint64_t taken_ns) {
    g_autoptr(GArray) stretches = sampler->waiting;
    for (guint i = 0; stretches && i < stretches->len; i++) {
        add_stretch(sampler, &g_array_index(stretches, struct stretch, i));
    }
    sampler->summed_ns = sampler->taken_ns;
    sampler->waiting = next;
    sampler->taken_ns = taken_ns;
}

uint64_t perf_sampler_update(struct perf_sampler *sampler, struct known_records records) {
    uint64_t now_ns = record_moment_now().ns;
    if (now_ns < sampler->taken_ns + ROUND_NS) return sampler->taken_ns + ROUND_NS - now_ns;
    GArray *latest = collector_take(sampler->collector, false, &sampler->losses);
    read_records(sampler, records);
    move_on(sampler, latest, now_ns);
    return ROUND_NS;
}

void perf_sampler_catch_up(struct perf_sampler *sampler, struct known_records records) {
    uint64_t now_ns = record_moment_now().ns;
    GArray *latest = collector_take(sampler->collector, true, &sampler->losses);
    symbolizer_forget_overwritten(sampler->namer->symbolizer);  // as a profile is made next
    read_records(sampler, records);
    move_on(sampler, latest, now_ns);
    move_on(sampler, NULL, now_ns);
}

void perf_sampler_stop(struct perf_sampler *sampler, struct known_records records) {
    collector_stop(sampler->collector);
    perf_sampler_catch_up(sampler, records);
}

static void warn_of_losses(const struct perf_sampler *sampler, struct losses losses,
                           struct profile *profile) {
    const struct run *run = &profile->run;
    if (losses.samples > (run->samples + run->dropped_samples) / NOTABLE_LOSS) {
        profile_warn(profile, WARNING_MISSED_SAMPLES,
                     "Samples came faster than callprof could take them, so times are too low. "
                     "Leave it a processor, or raise `ulimit -l` for larger buffers.");
    }
    if (losses.switches) {
        profile_warn(profile, WARNING_MISSED_SAMPLES,
                     "Context switches came faster than callprof could take them, so some blocked "
                     "and preempted time is missing or misplaced.");
    }
    if (record_watch_missed_switches(sampler->records)) {
        profile_warn(profile, WARNING_MISSED_SAMPLES,
                     "callprof_disable was called too often for the samples to follow, so some "
                     "time was left out or kept wrongly; counts are exact.");
    }
}

void perf_sampler_join(struct perf_sampler *sampler, const struct window *window,
                       struct profile *profile, const struct process_facts *facts) {
    if (!window) window = sampler->windows->pdata[0];
    struct run *run = &profile->run;
    if (profile->processes->len == 0) {
        uint64_t length_ns = record_moment_now().ns - window->sums->since_ns;
        run->clock = clock_in_record(RECORD_CLOCK_FAST)->name;
        run->started = (g_get_real_time() - (int64_t)length_ns / 1000) / G_USEC_PER_SEC;
    }
    join_sums(profile, window->sums, sampler->namer, facts);
    struct losses losses = {
        MAX(sampler->losses.samples, window->earlier.samples) - window->earlier.samples,
        sampler->losses.switches - window->earlier.switches};
    run->lost_samples = losses.samples;
    warn_of_losses(sampler, losses, profile);
}
