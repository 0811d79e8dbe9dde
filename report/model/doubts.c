// Gathers a profile's warnings, and what they cast doubt on.
#include "report/model/doubts.h"

#include "report/base/figures.h"
#include "report/model/clocks.h"

// Two standard errors of a share of one half are then a tenth of the whole.
enum { FEWEST_SAMPLES = 100 };

bool run_is_fast(const struct run *run) {
    return clock_named(run->clock)->hooks_only_count;
}

bool run_is_too_short(const struct run *run) {
    return run_is_fast(run) && run->samples < FEWEST_SAMPLES;
}

static void free_message(void *warning) {
    g_free((char *)((struct warning *)warning)->message);
}

static void take(GArray *warnings, enum warning_kind kind, const char *message) {
    struct warning warning = {kind, message};
    g_array_append_val(warnings, warning);
}

// These are not stored, so that a merge has one of each, with the sum of its parts' figures.
static void add_implied(GArray *warnings, const struct run *run) {
    if (run->lost_calls > 0) {
        g_autofree char *calls = figure_counted(run->lost_calls, "call was", "calls were");
        take(warnings, WARNING_LOST_CALLS,
             g_strdup_printf("%s lost, so counts are too low.", calls));
    }
    if (run->only && run->repairs > 0) {
        take(warnings, WARNING_LATE_REPAIRS,
             g_strdup("A call that a longjmp or an exception left is timed up to the next hook, "
                      "which under --only can be much later."));
    }
}

GArray *profile_all_warnings(const struct profile *profile) {
    GArray *warnings = g_array_new(FALSE, FALSE, sizeof(struct warning));
    g_array_set_clear_func(warnings, free_message);
    for (guint i = 0; i < profile->warnings->len; i++) {
        const struct warning *stored = warning_at(profile->warnings, i);
        take(warnings, stored->kind, g_strdup(stored->message));
    }
    add_implied(warnings, &profile->run);
    return warnings;
}

bool profile_doubts(const struct profile *profile, unsigned doubts) {
    g_autoptr(GArray) warnings = profile_all_warnings(profile);
    for (guint i = 0; i < warnings->len; i++) {
        if (warning_kind_doubts(warning_at(warnings, i)->kind) & doubts) return true;
    }
    return false;
}
