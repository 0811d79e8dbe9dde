// Prints a profile's headline, its function rows and the notes that qualify them.
#include "report/formats/summary.h"

#include <inttypes.h>
#include <string.h>

#include "report/base/csv_writer.h"
#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/formats/notes.h"
#include "report/formats/sample_notes.h"
#include "report/formats/wait_columns.h"
#include "report/model/work.h"

enum {
    LONGEST_SHOWN_SIGNATURE = 60,
    LONGEST_CALLER = 1000,  // in bytes: one name can be repeated in every row
    SHORTEST_COMMAND = 24,
};

// `2 processes, 9 threads, 41.0M calls; 8.20 s of work`
static char *describe_size(const struct table *whole) {
    const struct profile *profile = whole->profile;
    g_autofree char *threads = figure_counted(profile->threads->len, "thread", "threads");
    g_autofree char *calls = describe_total_calls(whole);
    GString *size = g_string_new(NULL);
    if (profile->processes->len > 1) {
        g_string_append_printf(size, "%u processes, ", profile->processes->len);
    }
    g_string_append_printf(size, "%s, %s", threads, calls);
    if (is_measured(table_work_ns(whole))) {
        g_autofree char *work = figure_time(table_work_ns(whole));
        g_string_append_printf(size, "; %s of work", work);
    }
    return g_string_free(size, FALSE);
}

void summary_print_headline(const struct terminal *terminal, const char *prefix,
                            const struct table *whole) {
    const struct run *run = &whole->profile->run;
    g_autofree char *time = figure_time(run->wall_ns);
    g_autofree char *ending =
        g_strdup_printf("%s after %s;", *run->ending ? run->ending : "ended", time);
    g_autofree char *size = describe_size(whole);
    g_autofree char *clean = terminal_clean(run->command);

    size_t width = terminal->width ? terminal->width : SIZE_MAX;
    size_t least = MIN(terminal_text_width(clean), SHORTEST_COMMAND);
    size_t taken = strlen(prefix) + 1 + strlen(ending);
    bool is_one_line = taken + least + 1 + strlen(size) <= width;
    if (is_one_line) taken += 1 + strlen(size);
    g_autofree char *command = terminal_shorten(clean, MAX(width, taken + least) - taken);
    if (is_one_line) {
        terminal_print(terminal, "%s%s %s %s", prefix, command, ending, size);
    } else {
        terminal_print(terminal, "%s%s %s", prefix, command, ending);
        terminal_print(terminal, "%*s%s", (int)strlen(prefix), "", size);
    }
}

char *summary_exact_calls(uint64_t ncalls, uint64_t ccalls) {
    if (!is_measured(ncalls)) return figure_count(ncalls);
    if (ncalls == ccalls || !is_measured(ccalls)) return g_strdup_printf("%" PRIu64, ncalls);
    return g_strdup_printf("%" PRIu64 "/%" PRIu64, ncalls, ccalls);
}

// The set of funcs that more than one of the first `count` rows has.
static GHashTable *find_overloads(const struct table *table, guint count) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *overloads = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++) {
        char *func = (char *)profile_function(table->profile, table_row(table, i)->function)->func;
        if (!g_hash_table_add(seen, func)) g_hash_table_add(overloads, func);
    }
    return overloads;
}

const char *summary_label(const struct function *function, bool needs_signature) {
    bool is_readable = strlen(function->signature) <= LONGEST_SHOWN_SIGNATURE;
    return needs_signature && is_readable ? function->signature : function->func;
}

// A recursive function's main caller is more usefully the one that leads into the recursion.
static char *describe_main_caller(const struct profile *profile, const struct row *row) {
    for (const struct edge *edge = row->callers; edge < row->callers + row->caller_count; edge++) {
        if (edge->caller == NO_FUNCTION || edge->caller == row->function) continue;
        const char *func = profile_function(profile, edge->caller)->func;
        size_t length = utf8_prefix_length(func, LONGEST_CALLER);
        g_autofree char *name =
            g_strdup_printf("%.*s%s", (int)length, func, func[length] ? "..." : "");
        // Where calls were not counted, the share is of the total time.
        bool is_counted = is_measured(edge->ncalls);
        uint64_t whole = is_counted ? row->ncalls : amount_or_zero(row->cumtime_ns);
        if (whole == 0) return g_strdup(name);
        unsigned percent = percent_of(is_counted ? edge->ncalls : edge->primitive_ns, whole);
        if (percent == 0) return g_strdup_printf("%s (<1%%)", name);
        return g_strdup_printf("%s (%u%%)", name, percent);
    }
    return g_strdup("");
}

char *summary_source(const struct function *function) {
    if (!*function->file) return g_strdup(function->module);
    g_autofree char *name = g_path_get_basename(function->file);
    return function->line ? g_strdup_printf("%s:%u", name, function->line) : g_strdup(name);
}

// A table that leads with the work needs no second column of it.
static struct measure_list choose_waits(const struct terminal *terminal, const struct table *table,
                                        enum sort_column order) {
    struct row sum = wait_columns_sum(table);
    if (order != SORT_WORKTIME) return wait_columns_choose(terminal, &sum, order);
    sum.worktime_ns = NOT_MEASURED;
    return wait_columns_choose(terminal, &sum, SORT_TOTTIME);
}

void summary_print_rows(const struct terminal *terminal, const struct table *table, guint count,
                        enum sort_column order, bool in_full) {
    bool by_work = order == SORT_WORKTIME;
    const struct grid_column others[] = {
        {by_work ? " work%" : " self%", GRID_FIGURE},
        {by_work ? "work" : "self", GRID_FIGURE},
        {"total", GRID_FIGURE},
        {"calls", GRID_FIGURE},
        {"function", GRID_NAME},
        {"main caller", GRID_DETAIL},
        {"source", GRID_DETAIL},
    };
    uint64_t whole_ns = by_work ? table_work_ns(table) : table->timed_ns;
    struct measure_list waits = {0};
    if (in_full) waits = choose_waits(terminal, table, order);
    length_columns_choose(&waits, terminal, table->lengths->len > 0, order);
    g_autoptr(GArray) columns = wait_columns_among(others, G_N_ELEMENTS(others), &waits);
    g_autoptr(Grid) grid = grid_new((struct grid_column *)columns->data, columns->len);
    g_autoptr(GHashTable) overloads = find_overloads(table, count);
    bool any_throttled = false, any_overhead = false;
    for (guint i = 0; i < count; i++) {
        const struct row *row = table_row(table, i);
        const struct function *function = profile_function(table->profile, row->function);
        const char *mark = "";
        if (function->throttled) {
            mark = " +";
            any_throttled = true;
        } else if (*row_note(table->profile, row)) {
            mark = " *";
            any_overhead = true;
        }
        uint64_t own_ns = by_work ? row->worktime_ns : row->tottime_ns;
        grid_take(grid, figure_share(own_ns, whole_ns));
        grid_take(grid, figure_time(own_ns));
        grid_take(grid, figure_time(row->cumtime_ns));
        grid_take(grid, in_full ? summary_exact_calls(row->ncalls, row->ccalls)
                                : figure_count(row->ncalls));
        wait_columns_add_cells(grid, &waits, row);
        bool overloaded = g_hash_table_contains(overloads, function->func);
        grid_take(grid, g_strconcat(summary_label(function, overloaded), mark, NULL));
        grid_take(grid, describe_main_caller(table->profile, row));
        grid_take(grid, in_full ? summary_source(function) : g_strdup(""));
    }
    grid_print(grid, terminal);
    if (any_overhead) terminal_print(terminal, "  * its own work is mostly overhead");
    if (any_throttled) {
        terminal_print(terminal, "  + throttled: later calls count as their caller's time");
    }
}

void summary_print_notes(const struct terminal *terminal, const struct table *whole,
                         const char *folder_word) {
    g_autoptr(GArray) notes = notes_new(whole, folder_word);
    for (guint i = 0; i < notes->len; i++) {
        const struct note *note = &g_array_index(notes, struct note, i);
        if (note->kind == NOTE_COMMAND) {
            fprintf(terminal->out, "  %s\n", note->text);
        } else {
            terminal_print(terminal, "%s", note->text);
        }
    }
}
