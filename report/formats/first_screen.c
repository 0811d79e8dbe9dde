// The summary that `callprof run` shows once the program has ended.
#include "report/formats/first_screen.h"

#include "report/base/figures.h"
#include "report/base/shell_word.h"
#include "report/formats/by_line.h"
#include "report/formats/section_summary.h"
#include "report/formats/summary.h"
#include "report/model/work.h"

enum { SHOWN_ROWS = 10, NOTABLE_WORK_PARTS = 10 };

// Asking for the callers of `main` would show nothing, and nobody wants those of the place where a
// thread is parked. NULL when no other function ran.
static const char *hottest_called_func(const struct table *table) {
    g_autoptr(Waits) waits = waits_new(table->profile);
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        bool is_parking = waits->idle_ns[row->function] > row->tottime_ns / 2 &&
                          row->worktime_ns <= table_work_ns(table) / NOTABLE_WORK_PARTS;
        if (is_parking) continue;
        if (row->caller_count > 1 || row->callers->caller != NO_FUNCTION) {
            return profile_function(table->profile, row->function)->func;
        }
    }
    return NULL;
}

// These lines are never wrapped or shortened, so that they can be copied.
static void print_next_steps(FILE *out, const struct table *table, const char *folder,
                             const char *folder_word) {
    g_autofree char *path = g_build_filename(folder, "profile.csv", NULL);
    g_autofree char *clean_path = terminal_clean(path);
    g_autofree char *functions = figure_counted(table->rows->len, "function", "functions");
    fprintf(out, "Table:   %s (%s)\n", clean_path, functions);
    // The report's usual order would put the waits on top.
    if (table->rows->len > SHOWN_ROWS &&
        self_time_has_waits(table_work_ns(table), table->timed_ns)) {
        fprintf(out, "More:    callprof report %s --sort work\n", folder_word);
    }
    const char *func = hottest_called_func(table);
    if (!func) return;
    g_autofree char *func_word = shell_word(func);
    fprintf(out, "Callers: callprof report %s --callers %s\n", folder_word, func_word);
}

static void print_section_steps(FILE *out, const struct section *section, const char *section_list,
                                const char *folder_word) {
    g_autofree char *clean_path = terminal_clean(section_list);
    g_autofree char *name_word = shell_word(section->name);
    fprintf(out, "Section: callprof report %s --section %s\n", folder_word, name_word);
    fprintf(out, "         %s lists them all\n", clean_path);
}

void first_screen_write(FILE *out, const struct profile *profile, const char *folder,
                        const char *section_list) {
    struct terminal terminal = terminal_for(out);
    g_autoptr(Table) table = table_new(profile, (struct scope){.kind = SCOPE_ALL});
    enum sort_column order = table_work_order(table);
    table_sort(table, order);
    g_autofree char *folder_word = shell_path(folder);

    summary_print_headline(&terminal, "callprof: ", table);
    if (table->rows->len > 0) {
        fputc('\n', out);
        summary_print_rows(&terminal, table, MIN(table->rows->len, SHOWN_ROWS), order, false);
        fputc('\n', out);
    }
    summary_print_notes(&terminal, table, folder_word);
    const struct section *notable = section_summary_print(&terminal, profile);
    print_next_steps(out, table, folder, folder_word);
    by_line_print_step(out, table, folder_word);
    if (notable && section_list) print_section_steps(out, notable, section_list, folder_word);
    if (profile->timers->len > 0) {
        fprintf(out, "Phases:  callprof report %s --format timers\n", folder_word);
    }
}
