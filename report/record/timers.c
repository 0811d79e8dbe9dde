// Reads a record's timer tree into the profile.
#include "report/record/timers.h"

#include "report/base/terminal.h"

enum { NAMED_OPEN_PHASES = 5, NAME_WIDTH = 60 };

struct timer_sum {
    uint64_t count, total_ns, left_open;
    bool has_used_child;
};

struct copying {
    uint64_t now;
    GArray *tallies;
};

static void copy_tally(void *item, uint64_t address, void *context) {
    (void)address;
    const struct copying *copying = context;
    struct record_timer_tally tally = *(const struct record_timer_tally *)item;
    tally.total_ticks = record_timer_ticks(item, copying->now);
    g_array_append_val(copying->tallies, tally);
}

GArray *timers_copy(struct record_file *file, const struct timebase *timebase) {
    bool counter = timebase->header->clock == RECORD_CLOCK_COUNTER;
    struct copying copying = {counter ? timebase->end.counter : timebase->end.ns,
                              g_array_new(FALSE, FALSE, sizeof(struct record_timer_tally))};
    record_file_visit(file, &file->header->timer_tallies, sizeof(struct record_timer_tally),
                      copy_tally, &copying);
    return copying.tallies;
}

static void add_tally(struct timer_sum *sum, const struct record_timer_tally *tally,
                      const struct timebase *timebase) {
    sum->count += tally->count;
    sum->total_ns = saturating_sum(sum->total_ns, timebase_ns(timebase, tally->total_ticks));
    sum->total_ns = saturating_sum(sum->total_ns, tally->recorded_ns);
    sum->left_open += tally->left_open;
    sum->left_open += tally->start_ticks && !timebase->live && !record_timer_is_inherited(tally);
}

static void warn_left_open(struct profile *profile, const char *name, uint64_t times, int32_t pid) {
    g_autofree char *clean = terminal_clean(name);
    g_autofree char *shown = terminal_shorten(clean, NAME_WIDTH);
    profile_warn(profile, WARNING_OPEN_PHASE,
                 "The phase '%s' was left open, %" G_GUINT64_FORMAT
                 " time%s in process %d; it ends with the phase, thread or process around it.",
                 shown, times, times == 1 ? "" : "s", pid);
}

// In a window, some timers have neither been entered nor been open.
static bool is_used(const struct timer_sum *sum) {
    return sum->count || sum->total_ns || sum->has_used_child;
}

static void mark_parents(const GArray *timers, GArray *sums) {
    for (guint i = timers->len; i-- > 0;) {
        uint32_t parent = g_array_index(timers, struct record_timer, i).parent;
        if (parent - 1 < i && is_used(&g_array_index(sums, struct timer_sum, i))) {
            g_array_index(sums, struct timer_sum, parent - 1).has_used_child = true;
        }
    }
}

static void add_timers(struct record_file *file, const GArray *timers, const GArray *sums,
                       struct profile *profile) {
    g_autofree uint32_t *indexes = g_new0(uint32_t, timers->len + 1);
    indexes[0] = NO_PARENT;
    guint open_count = 0;
    for (guint i = 0; i < timers->len; i++) {
        const struct record_timer *timer = &g_array_index(timers, struct record_timer, i);
        const struct timer_sum *sum = &g_array_index(sums, struct timer_sum, i);
        if (timer->parent > i) file->damaged = true;
        if (file->damaged) return;
        if (!is_used(sum)) continue;
        g_autofree char *name = record_file_text(file, timer->name);
        indexes[i + 1] =
            profile_add_timer(profile, indexes[timer->parent], name, sum->count, sum->total_ns);
        if (sum->left_open && ++open_count <= NAMED_OPEN_PHASES) {
            warn_left_open(profile, name, sum->left_open, file->header->pid);
        }
    }
    if (open_count > NAMED_OPEN_PHASES) {
        profile_warn(profile, WARNING_OPEN_PHASE, "In all, %u phases were left open in process %d.",
                     open_count, file->header->pid);
    }
}

void timers_add(const GArray *tallies, struct record_file *file, const struct timebase *timebase,
                struct profile *profile) {
    const struct record_header *header = file->header;
    g_autoptr(GArray) timers =
        record_file_copy(file, &header->timers, sizeof(struct record_timer), NULL);
    g_autoptr(GArray) sums = g_array_new(FALSE, TRUE, sizeof(struct timer_sum));
    g_array_set_size(sums, timers->len);
    for (guint i = 0; i < tallies->len; i++) {
        const struct record_timer_tally *tally =
            &g_array_index(tallies, struct record_timer_tally, i);
        if (tally->timer - 1 >= sums->len) continue;
        add_tally(&g_array_index(sums, struct timer_sum, tally->timer - 1), tally, timebase);
    }
    mark_parents(timers, sums);
    add_timers(file, timers, sums, profile);
    if (header->lost_phases) {
        profile_warn(profile, WARNING_LOST_PHASES,
                     "For want of memory or disk space, %" G_GUINT64_FORMAT
                     " of the phases in process %d are missing from the timer tree or a stopwatch.",
                     header->lost_phases, header->pid);
    }
}
