// Words the notes that the terminal and the HTML page show.
#include "report/formats/notes.h"

#include "report/base/figures.h"
#include "report/base/terminal.h"
#include "report/formats/overhead_notes.h"
#include "report/formats/sample_notes.h"
#include "report/formats/slowest.h"
#include "report/formats/throttling_notes.h"
#include "report/formats/waiting_note.h"
#include "report/model/clocks.h"
#include "report/model/doubts.h"

enum { WIDEST_FUNC = 40 };

void notes_add(GArray *notes, enum note_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    struct note note = {kind, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(notes, note);
}

char *note_func(const struct profile *profile, uint32_t id) {
    g_autofree char *clean = terminal_clean(profile_function(profile, id)->func);
    return terminal_shorten(clean, WIDEST_FUNC);
}

static void add_clock(GArray *notes, const struct run *run) {
    const struct clock *clock = clock_named(run->clock);
    if (clock->description) notes_add(notes, NOTE_REMARK, "%s", clock->description);
    if (clock->is_sampled) {
        g_autofree char *samples = figure_counted(run->samples, "sample", "samples");
        g_autofree char *dropped = figure_count(run->dropped_samples);
        notes_add(notes, NOTE_REMARK,
                  "Times rest on %s; %s more fell in the hooks and were dropped.", samples,
                  dropped);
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
        notes_add(notes, NOTE_WARNING, "Warning: %s", warning_at(warnings, i)->message);
    }
    waiting_note_add(notes, whole->profile);
    stall_note_add(notes, whole, folder_word);
    if (run->repairs > 0) {
        g_autofree char *repairs = figure_counted(run->repairs, "repair", "repairs");
        notes_add(notes, NOTE_REMARK, "%s: calls left by a longjmp or an exception were closed.",
                  repairs);
    }
    if (run->only)
        notes_add(notes, NOTE_REMARK, "Only the functions named by --only were recorded.");
    add_clock(notes, run);
    sample_notes_add(notes, whole);
    throttling_notes_add(notes, whole);
    overhead_notes_add(notes, whole, folder_word);
    return notes;
}
