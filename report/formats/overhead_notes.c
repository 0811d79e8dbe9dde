// Says how much slower profiling made a run, and advises the one step that would help it most.
#include "report/formats/overhead_notes.h"

#include <math.h>

#include "report/base/figures.h"
#include "report/formats/notes.h"
#include "report/model/clocks.h"
#include "report/model/doubts.h"
#include "report/model/overhead.h"

// Beyond this, what is left of the work is smaller than the error of the estimate.
static const double largest_slowdown = 10;

// Rounded down, as it follows "at least": `3%`, `1.2x`, `4x`.
static char *describe_slowdown(double factor) {
    if (factor < 1.1) return g_strdup_printf("%.0f%%", floor(100 * (factor - 1)));
    return g_strdup_printf("%gx", factor < 3 ? floor(10 * factor) / 10 : floor(factor));
}

static const char *describe_counts(const struct profile *profile) {
    if (profile_doubts(profile, DOUBT_COUNTS)) return "";
    return profile->run.throttle ? "; counts are exact unless throttled" : "; counts are exact";
}

// The hooks do not lengthen a sleep, so of a run that slept much, only the work is known to be
// slower.
static const char *describe_slowed(const struct table *whole) {
    uint64_t awake_ns = whole->tottime_ns - amount_or_zero(whole->blocked_ns);
    bool slept = awake_ns < whole->profile->run.wall_ns / 5 * 4 && awake_ns < whole->tottime_ns;
    return slept ? "this run's work" : "this run";
}

static void add_slowdown(GArray *notes, const struct table *whole, uint64_t work_ns) {
    const char *counts = describe_counts(whole->profile);
    double own_ns = (double)work_ns - (double)whole->overhead_ns;
    double factor =
        own_ns > 0 ? fmin((double)work_ns / own_ns, largest_slowdown) : largest_slowdown;
    if (factor < 1.01) {
        notes_add(notes, NOTE_REMARK, "Profiling overhead is estimated at under 1%%%s.", counts);
        return;
    }
    g_autofree char *slowdown = describe_slowdown(factor);
    notes_add(notes, NOTE_REMARK, "Profiling made %s at least %s slower%s.", describe_slowed(whole),
              slowdown, counts);
}

// A tenth of the calls is enough, as early hooks also keep the compiler from inlining many others.
// On other processors, gcc cannot add its hooks after inlining.
static bool rebuilding_would_help(G_GNUC_UNUSED const struct table *whole) {
#ifdef __x86_64__
    uint64_t inlined_calls = amount_or_zero(whole->profile->run.inlined_calls);
    return inlined_calls > whole->ncalls / 10;
#else
    return false;
#endif
}

// A merge of unlike runs has no one command, and a running process's may not be the whole of it.
static void advise_rerun(GArray *notes, const struct run *run, bool is_finished) {
    if (is_finished && *run->command && !g_str_equal(run->command, SEVERAL_COMMANDS)) {
        notes_add(notes, NOTE_REMARK, "For less overhead, count the calls and sample the time:");
        notes_add(notes, NOTE_COMMAND, "callprof run --fast -- %s", run->command);
    } else {
        notes_add(notes, NOTE_REMARK, "For less overhead, use `callprof run --fast`.");
    }
}

void overhead_notes_add(GArray *notes, const struct table *whole, const char *folder_word) {
    if (whole->overhead_ns == 0 || !is_measured(whole->overhead_ns)) return;
    uint64_t work_ns = work_or_self(whole->worktime_ns, whole->tottime_ns);
    add_slowdown(notes, whole, work_ns);
    if (!overhead_deserves_advice(percent_of(whole->overhead_ns, work_ns))) return;
    if (rebuilding_would_help(whole)) {
        notes_add(notes, NOTE_REMARK,
                  "Inlined functions have hooks too. Rebuild with the flags from:");
        notes_add(notes, NOTE_COMMAND, "callprof flags --after-inlining");
    } else {
        advise_rerun(notes, &whole->profile->run, folder_word);
    }
}
