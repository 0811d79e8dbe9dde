// Words the waits: `Waiting: 2.90 s in fetch_row (blocked), 400 ms for a processor.`
#include "report/formats/waiting_note.h"

#include "report/base/figures.h"
#include "report/formats/notes.h"
#include "report/model/work.h"

enum { MOST_NAMED_WAITS = 2 };

static void append_wait(GString *text, uint64_t wait_ns, const char *where) {
    g_autofree char *time = figure_time(wait_ns);
    g_string_append_printf(text, "%s%s %s", text->len ? ", " : "Waiting: ", time, where);
}

static uint32_t most_blocked(const struct profile *profile, const struct waits *waits) {
    uint32_t most = NO_FUNCTION;
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        if (waits->blocked_ns[id] > waits->blocked_ns[most]) most = id;
    }
    return most;
}

// Takes the functions that it names out of `waits`.
static void append_blocked(GString *text, const struct profile *profile, struct waits *waits) {
    uint64_t left_ns = waits->sum.blocked_ns, whole_ns = waits->sum.tottime_ns;
    for (int named = 0; named < MOST_NAMED_WAITS && wait_is_notable(left_ns, whole_ns); named++) {
        uint32_t id = most_blocked(profile, waits);
        g_autofree char *func = note_func(profile, id);
        g_autofree char *where = g_strdup_printf("in %s (blocked)", func);
        append_wait(text, waits->blocked_ns[id], where);
        left_ns -= waits->blocked_ns[id];
        waits->blocked_ns[id] = 0;
    }
    if (wait_is_notable(left_ns, whole_ns)) append_wait(text, left_ns, "blocked elsewhere");
}

void waiting_note_add(GArray *notes, const struct profile *profile) {
    g_autoptr(Waits) waits = waits_new(profile);
    g_autoptr(GString) text = g_string_new(NULL);
    append_blocked(text, profile, waits);
    if (wait_is_notable(waits->sum.preempted_ns, waits->sum.tottime_ns)) {
        append_wait(text, waits->sum.preempted_ns, "for a processor");
    }
    if (text->len > 0) g_string_append_c(text, '.');
    if (waits->idle_threads > 0) {
        g_autofree char *idle = figure_counted(waits->idle_threads, "thread was", "threads were");
        g_string_append_printf(text, "%s%s idle.", text->len ? " " : "", idle);
    }
    if (text->len > 0) notes_add(notes, NOTE_REMARK, "%s", text->str);
}
