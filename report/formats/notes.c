// Words the notes that the terminal and the HTML page show.
#include "report/formats/notes.h"

#include "report/base/figures.h"
#include "report/model/clocks.h"
#include "report/model/doubts.h"
#include "report/model/overhead.h"

G_GNUC_PRINTF(3, 4) static void add(GArray *notes, enum note_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct note note = {kind, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(notes, note);
}

static void add_clock(GArray *notes, const struct run *run) {
    const struct clock *clock = clock_named(run->clock);
    if (clock->description) add(notes, NOTE_REMARK, "%s", clock->description);
    if (clock->is_sampled) {
        g_autofree char *samples = figure_counted(run->samples, "sample", "samples");
        g_autofree char *dropped = figure_count(run->dropped_samples);
        add(notes, NOTE_REMARK, "Times rest on %s; %s more fell in the hooks and were dropped.",
            samples, dropped);
    }
}

static const char *describe_counts(const struct profile *profile) {
    if (profile_doubts(profile, DOUBT_COUNTS)) return "";
    return profile->run.throttle ? "; counts are exact unless throttled" : "; counts are exact";
}

static void add_overhead(GArray *notes, const struct table *whole, const char *folder_word) {
    if (whole->overhead_ns == 0 || !is_measured(whole->overhead_ns)) return;
    const struct run *run = &whole->profile->run;
    unsigned percent = percent_of(whole->overhead_ns, whole->tottime_ns);
    g_autofree char *share =
        percent ? g_strdup_printf("About %u%%", percent) : g_strdup("Under 1%");
    bool advise = overhead_deserves_advice(percent);
    add(notes, NOTE_REMARK, "%s of the run was profiling overhead%s.%s", share,
        describe_counts(whole->profile),
        advise && !run->throttle ? " For truer times, add --throttle." : "");
    if (advise && run->throttle && !folder_word) {
        add(notes, NOTE_REMARK,
            "For truer times, rebuild with the flags that `callprof flags` gives for the finished "
            "profile.");
    } else if (advise && run->throttle) {
        add(notes, NOTE_REMARK, "For truer times, rebuild with the flags from:");
        add(notes, NOTE_COMMAND, "callprof flags %s", folder_word);
    }
}

static void clear_note(void *note) {
    g_free(((struct note *)note)->text);
}

GArray *notes_new(const struct table *whole, const char *folder_word) {
    GArray *notes = g_array_new(FALSE, FALSE, sizeof(struct note));
    g_array_set_clear_func(notes, clear_note);
    const struct run *run = &whole->profile->run;
    g_autoptr(GArray) warnings = profile_all_warnings(whole->profile);
    for (guint i = 0; i < warnings->len; i++) {
        add(notes, NOTE_WARNING, "Warning: %s", warning_at(warnings, i)->message);
    }
    if (run->repairs > 0) {
        g_autofree char *repairs = figure_counted(run->repairs, "repair", "repairs");
        add(notes, NOTE_REMARK, "%s: calls left by a longjmp or an exception were closed.",
            repairs);
    }
    if (run->only) add(notes, NOTE_REMARK, "Only the functions named by --only were recorded.");
    add_clock(notes, run);
    add_overhead(notes, whole, folder_word);
    return notes;
}
