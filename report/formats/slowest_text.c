// Explains a function's slowest calls to a reader, and names a stall.
#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/base/shell_word.h"
#include "report/formats/notes.h"
#include "report/formats/slowest.h"
#include "report/formats/summary.h"
#include "report/formats/wait_columns.h"
#include "report/model/breakdown.h"
#include "report/model/call_sections.h"
#include "report/model/stall.h"

// Deeper parts are not indented further, so that their names keep their room.
enum { DEEPEST_INDENT = 12 };

struct page {
    struct terminal terminal;
    const struct profile *profile;
    const GPtrArray *sections;  // in time order
};

static const char *thread_name(const struct profile *profile, const struct call *call) {
    const GArray *threads = profile_threads_of(profile, call->process);
    for (guint i = 0; i < threads->len; i++) {
        const struct thread *thread = profile_thread(profile, g_array_index(threads, uint32_t, i));
        if (thread->tid == call->tid) return thread->name;
    }
    return "";
}

// `thread 41 (worker) of process 40, section step`
static char *describe_place(const struct page *page, const struct call *call) {
    GString *place = g_string_new(NULL);
    g_string_printf(place, "thread %d", call->tid);
    const char *name = thread_name(page->profile, call);
    if (*name) g_string_append_printf(place, " (%s)", name);
    const struct process *process = profile_process(page->profile, call->process);
    if (page->profile->processes->len > 1) {
        g_string_append_printf(place, " of process %d", process->pid);
    }
    if (process->rank != NO_RANK) g_string_append_printf(place, ", rank %d", process->rank);
    const struct section *section = call_section(page->sections, call);
    if (section) g_string_append_printf(place, ", section %s", section->name);
    return g_string_free(place, FALSE);
}

static void print_parts(const struct page *page, const GArray *parts) {
    static const struct grid_column columns[] = {
        {"     total", GRID_FIGURE}, {"work", GRID_FIGURE},   {"blocked", GRID_FIGURE},
        {"preempted", GRID_FIGURE},  {"function", GRID_NAME}, {"source", GRID_DETAIL},
    };
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < parts->len; i++) {
        const struct call_part *part = &g_array_index(parts, struct call_part, i);
        const struct function *function = profile_function(page->profile, part->function);
        grid_take(grid, figure_time(part->ns));
        grid_take(grid, figure_time(part->worktime_ns));
        grid_take(grid, figure_time(part->blocked_ns));
        grid_take(grid, figure_time(part->preempted_ns));
        grid_take(grid, g_strdup_printf("%*s%s%s", 2 * (int)MIN(part->depth, DEEPEST_INDENT), "",
                                        part->is_longest ? "the longest" : function->func,
                                        part->is_sum ? ", several calls" : ""));
        grid_take(grid, part->is_longest ? g_strdup("") : summary_source(function));
    }
    grid_print(grid, &page->terminal);
}

// Where the part's own division is unknown, that of the whole call can still settle it.
static const char *describe_state(const struct call_part *part, const struct call_part *whole) {
    const struct call_part *known = is_measured(part->worktime_ns) ? part : whole;
    uint64_t enough_ns = known->ns - part->ns / 2;
    if (amount_or_zero(known->blocked_ns) > enough_ns) return ", mostly blocked";
    if (amount_or_zero(known->preempted_ns) > enough_ns) return ", mostly preempted";
    return amount_or_zero(known->worktime_ns) > enough_ns ? ", mostly working" : "";
}

static void print_verdict(const struct page *page, const GArray *parts) {
    const struct call_part *whole = &g_array_index(parts, struct call_part, 0);
    const struct call_part *culprit = breakdown_culprit(parts);
    const char *state = describe_state(culprit, whole);
    if (culprit == whole) {
        terminal_print(&page->terminal, "   No callee is known to have taken most of it%s%s.",
                       *state ? "; it was" : "", *state ? state + 1 : "");
        return;
    }
    g_autofree char *time = figure_time(culprit->ns);
    g_autofree char *func = note_func(page->profile, culprit->function);
    terminal_print(&page->terminal, "   It spent %s in %s%s.", time, func, state);
}

static void print_call(const struct page *page, const struct slow_call *slow, guint number) {
    const struct call *call = &slow->call;
    g_autofree char *duration = figure_time(call->duration_ns);
    g_autofree char *start = figure_time(call->start_ns);
    g_autofree char *place = describe_place(page, call);
    g_autofree char *stack = slow_call_stack(page->profile, slow);
    bool returned = call->ending == CALL_RETURNED;
    fputc('\n', page->terminal.out);
    terminal_print(&page->terminal, "%u. %s%s%s at %s, in %s", number, duration,
                   returned ? "" : " and ", returned ? "" : call_ending_name(call->ending), start,
                   place);
    terminal_print(&page->terminal, "   %s", stack);
    g_autoptr(GArray) parts = breakdown_new(page->profile, slow);
    print_verdict(page, parts);
    print_parts(page, parts);
}

static void print_lengths(const struct page *page, const struct row *row) {
    const struct function *function = profile_function(page->profile, row->function);
    g_autofree char *source = summary_source(function);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Slowest calls of %s%s%s: ", summary_label(function, true),
                    *source ? " in " : "", source);
    if (row->lengths) {
        g_autofree char *calls = figure_counted(lengths_calls(row->lengths), "call", "calls");
        g_string_append_printf(text, "%s returned%s", calls,
                               function->throttled ? " before it was throttled" : "");
    } else {
        g_string_append(text, "its usual length is unknown");
    }
    for (enum measure each = MEASURES; row->lengths && each < ROW_MEASURES; each++) {
        g_autofree char *time = describe_row_time(row, each);
        g_string_append_printf(text, "%s %s %s", each == MEASURES ? ";" : ",", measures[each].label,
                               time);
    }
    fputc('\n', page->terminal.out);
    terminal_print(&page->terminal, "%s", text->str);
}

bool slowest_write_text(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    const struct profile *profile = report->profile;
    g_autoptr(GPtrArray) sections = sections_in_time_order(profile);
    struct page page = {terminal_for(out), profile, sections};
    g_autoptr(Table) whole = table_new(profile, (struct scope){.kind = SCOPE_ALL});
    summary_print_headline(&page.terminal, "", whole);
    summary_print_notes(&page.terminal, whole, NULL);
    table_sort(whole, SORT_MAX);
    for (guint i = 0; i < whole->rows->len; i++) {
        const struct row *row = table_row(whole, i);
        if (!view_shows_slowest_of(&report->view, profile, row->function)) continue;
        print_lengths(&page, row);
        struct slow_range range = profile_slowest_of(profile, row->function);
        if (range.count == 0) {
            terminal_print(&page.terminal, "  None of its calls was long enough to be kept.");
        }
        for (guint j = 0; j < view_limit(&report->view, range.count); j++) {
            print_call(&page, &range.calls[j], j + 1);
        }
    }
    return true;
}

void stall_note_add(GArray *notes, const struct table *whole, const char *folder_word) {
    struct stall stall = stall_find(whole);
    if (!stall.slow) return;
    const struct call *call = &stall.slow->call;
    g_autofree char *func = note_func(whole->profile, call->function);
    g_autofree char *duration = figure_time(call->duration_ns);
    g_autofree char *start = figure_time(call->start_ns);
    g_autofree char *median = figure_time(stall.median_ns);
    notes_add(notes, NOTE_REMARK, "Slowest: %s took %s at %s%s; its median is %s.", func, duration,
              start, call->ending == CALL_RETURNED ? "" : " and is unfinished", median);
    if (!folder_word) return;
    g_autofree char *func_word = shell_word(profile_function(whole->profile, call->function)->func);
    notes_add(notes, NOTE_COMMAND, "callprof report %s --slowest %s", folder_word, func_word);
}
