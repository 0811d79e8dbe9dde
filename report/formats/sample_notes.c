// Words what the kernel's samples and the counting hooks can and cannot tell.
#include "report/formats/sample_notes.h"

#include "report/base/figures.h"
#include "report/formats/notes.h"
#include "report/model/doubts.h"

static const double NOTABLE_SHARE_IN_HOOKS = 0.2;

static void append_clause(GString *text, uint64_t count, const char *one, const char *many) {
    if (amount_or_zero(count) == 0) return;
    g_autofree char *clause = figure_counted(count, one, many);
    g_string_append_printf(text, "; %s", clause);
}

static char *describe_samples(const struct run *run) {
    g_autofree char *samples = figure_counted(run->samples, "sample", "samples");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Times rest on %s", samples);
    if (run->lost_samples == 0 && run->cut_stacks == 0 && run->samples > 0) {
        g_string_append(text, "; none was lost or had its stack cut");
    }
    append_clause(text, run->cut_stacks, "had its stack cut", "had their stacks cut");
    append_clause(text, run->lost_samples, "more was lost", "more were lost");
    append_clause(text, run->dropped_samples, "more fell in the hooks", "more fell in the hooks");
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

// A tiny function's instructions run alongside its hook, so the samples that were left out can
// stand for enough of its work to change the order of the rows.
static void add_share_in_hooks(GArray *notes, const struct run *run) {
    double in_hooks = (double)amount_or_zero(run->dropped_samples);
    double share = in_hooks / (in_hooks + (double)run->samples);
    if (share < NOTABLE_SHARE_IN_HOOKS) return;
    notes_add(notes, NOTE_REMARK,
              "The hooks took %.0f%%, so tiny functions may rank too low; a build without hooks "
              "ranks them better.",
              100 * share);
}

static void add_counts(GArray *notes, const struct table *whole) {
    bool is_exact = whole->rows->len > 0 && !profile_doubts(whole->profile, DOUBT_COUNTS);
    g_autofree char *functions = figure_counted(whole->uncounted_rows, "function without hooks has",
                                                "functions without hooks have");
    if (!is_measured(whole->ncalls)) {
        notes_add(notes, NOTE_REMARK,
                  "For call counts too, compile with $(callprof flags --after-inlining).");
    } else if (whole->uncounted_rows > 0) {
        notes_add(notes, NOTE_REMARK, "%s%s no count.", is_exact ? "Counts are exact; " : "",
                  functions);
    } else if (is_exact) {
        notes_add(notes, NOTE_REMARK, "Counts are exact.");
    }
}

void sample_notes_add(GArray *notes, const struct table *whole) {
    const struct run *run = &whole->profile->run;
    if (!run_is_fast(run)) return;
    g_autofree char *samples = describe_samples(run);
    notes_add(notes, NOTE_REMARK, "%s", samples);
    if (run_is_too_short(run)) {
        notes_add(notes, NOTE_REMARK,
                  "The run is too short to judge where its work goes; give it more to do.");
    } else {
        add_share_in_hooks(notes, run);
    }
    add_counts(notes, whole);
}

char *describe_total_calls(const struct table *table) {
    if (!is_measured(table->ncalls)) return g_strdup("no calls counted");
    return table->uncounted_rows > 0
               ? figure_counted(table->ncalls, "counted call", "counted calls")
               : figure_counted(table->ncalls, "call", "calls");
}

const char *describe_no_caller(const struct run *run) {
    return run_is_fast(run) ? "(no known caller)" : "(no instrumented caller)";
}
