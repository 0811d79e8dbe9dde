// Writes self time by source line, with the text of the lines.
#include "report/formats/by_line.h"

#include <string.h>

#include "report/base/csv_writer.h"
#include "report/base/figures.h"
#include "report/base/grid.h"
#include "report/base/shell_word.h"
#include "report/formats/source_files.h"
#include "report/formats/summary.h"
#include "report/model/lines.h"

struct shown_line {
    const struct source_line *line;
    char *text;  // NULL where it cannot be had
};

static struct shown_line *shown_at(const GArray *shown, guint index) {
    return &g_array_index(shown, struct shown_line, index);
}

static void clear_shown(void *shown) {
    g_free(((struct shown_line *)shown)->text);
}

static GArray *shown_new(void) {
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(struct shown_line));
    g_array_set_clear_func(shown, clear_shown);
    return shown;
}

static void show(GArray *shown, const struct source_line *line) {
    g_array_append_vals(shown, &(struct shown_line){.line = line}, 1);
}

// The lines of `first_file`, which may be NULL, come before all others.
static int compare_places(const void *left, const void *right, void *first_file) {
    const struct source_line *one = ((const struct shown_line *)left)->line;
    const struct source_line *other = ((const struct shown_line *)right)->line;
    if (one->file == other->file) return COMPARE(one->line, other->line);
    int order = COMPARE(other->file == first_file, one->file == first_file);
    return order != 0 ? order : strcmp(one->file, other->file);
}

static int compare_times(const void *left, const void *right) {
    return COMPARE(((const struct shown_line *)right)->line->tottime_ns,
                   ((const struct shown_line *)left)->line->tottime_ns);
}

// Keeps the lines with the most time, puts them in the order of the source, and reads their text.
// Returns a sentence for each file whose text is lacking.
static GPtrArray *choose_and_read(GArray *shown, const struct view *view, const char *first_file) {
    g_array_sort(shown, compare_times);
    g_array_set_size(shown, view_limit(view, shown->len));
    g_array_sort_with_data(shown, compare_places, (void *)first_file);
    g_autoptr(SourceFiles) files = source_files_new();
    GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
    const char *last_blamed = NULL;
    for (guint i = 0; i < shown->len; i++) {
        const struct source_line *line = shown_at(shown, i)->line;
        const char *problem = NULL;
        shown_at(shown, i)->text = source_files_text(files, line, &problem);
        if (!problem || line->file == last_blamed) continue;
        g_ptr_array_add(problems, g_strdup_printf("No text: %s %s.", line->file, problem));
        last_blamed = line->file;
    }
    return problems;
}

static bool are_ascii(const GArray *shown, const struct profile *profile) {
    for (guint i = 0; i < shown->len; i++) {
        const struct shown_line *each = shown_at(shown, i);
        if (!profile_function(profile, each->line->function)->ascii ||
            !g_str_is_ascii(each->line->file) || (each->text && !g_str_is_ascii(each->text))) {
            return false;
        }
    }
    return true;
}

bool by_line_write_csv(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    const struct profile *profile = report->profile;
    g_autoptr(GArray) shown = shown_new();
    for (guint i = 0; i < profile->lines->len; i++) {
        const struct source_line *line = profile_line(profile, i);
        if (view_shows_lines_of(&report->view, profile, line->function)) show(shown, line);
    }
    g_ptr_array_unref(choose_and_read(shown, &report->view, NULL));
    g_array_sort(shown, compare_times);
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    csv_header(&csv, "func,file,line,tottime,id,text", !are_ascii(shown, profile));
    for (guint i = 0; i < shown->len; i++) {
        const struct shown_line *each = shown_at(shown, i);
        csv_text(&csv, profile_function(profile, each->line->function)->func);
        csv_text(&csv, each->line->file);
        csv_integer(&csv, each->line->line);
        csv_seconds(&csv, each->line->tottime_ns);
        csv_integer(&csv, each->line->function);
        csv_text(&csv, each->text ? each->text : "");
        csv_end_row(&csv);
    }
    return true;
}

static bool is_placed(const struct source_line *line) {
    return line->line > 0 && *line->file;
}

static void print_grid(const struct terminal *terminal, const GArray *shown, uint64_t self_ns,
                       uint64_t unplaced_ns) {
    static const struct grid_column columns[] = {
        {" self%", GRID_FIGURE}, {"self", GRID_FIGURE}, {"line", GRID_NAME}, {"text", GRID_DETAIL}};
    g_autoptr(Grid) grid = grid_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < shown->len; i++) {
        const struct shown_line *each = shown_at(shown, i);
        g_autofree char *name = g_path_get_basename(each->line->file);
        grid_take(grid, figure_share(each->line->tottime_ns, self_ns));
        grid_take(grid, figure_time(each->line->tottime_ns));
        grid_take(grid, g_strdup_printf("%s:%u", name, each->line->line));
        grid_add(grid, each->text ? each->text : "");
    }
    if (unplaced_ns > 0) {
        grid_take(grid, figure_share(unplaced_ns, self_ns));
        grid_take(grid, figure_time(unplaced_ns));
        grid_add(grid, "(no line)");
        grid_add(grid, "");
    }
    grid_print(grid, terminal);
}

static void print_function(const struct terminal *terminal, const struct view *view,
                           const struct profile *profile, const struct row *row) {
    const struct function *function = profile_function(profile, row->function);
    struct line_range range = profile_lines_of(profile, row->function);
    g_autoptr(GArray) shown = shown_new();
    uint64_t placed_ns = 0;
    for (guint i = 0; i < range.count; i++) {
        if (!is_placed(&range.lines[i])) continue;
        show(shown, &range.lines[i]);
        placed_ns += range.lines[i].tottime_ns;
    }
    uint64_t self_ns = MAX(amount_or_zero(row->tottime_ns), placed_ns);
    g_autofree char *source = summary_source(function);
    g_autofree char *time = figure_time(self_ns);
    fputc('\n', terminal->out);
    terminal_print(terminal, "Lines of %s%s%s: %s%s", summary_label(function, true),
                   *source ? " in " : "", source, self_ns ? time : "no sample fell in it",
                   self_ns ? " of self time" : "");
    guint count = shown->len;
    if (count == 0 && self_ns > 0) {
        terminal_print(
            terminal,
            "  None is known. Lines need -g, and are not looked up in the C or C++ runtime.");
    }
    if (count == 0) return;
    g_autoptr(GPtrArray) problems = choose_and_read(shown, view, function->file);
    print_grid(terminal, shown, self_ns, self_ns - placed_ns);
    if (shown->len < count) {
        terminal_print(terminal, "  ... %u more; --top 0 shows all", count - shown->len);
    }
    for (guint i = 0; i < problems->len; i++) {
        terminal_print(terminal, "%s", (const char *)problems->pdata[i]);
    }
}

bool by_line_write_text(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    struct terminal terminal = terminal_for(out);
    g_autoptr(Table) whole = table_new(report->profile, (struct scope){.kind = SCOPE_ALL});
    summary_print_headline(&terminal, "", whole);
    summary_print_notes(&terminal, whole, report->path_words);
    table_sort(whole, SORT_TOTTIME);
    for (guint i = 0; i < whole->rows->len; i++) {
        const struct row *row = table_row(whole, i);
        if (view_shows_lines_of(&report->view, report->profile, row->function)) {
            print_function(&terminal, &report->view, report->profile, row);
        }
    }
    return true;
}

// A library's lines say little to someone who lacks its source.
static bool has_text(const struct profile *profile, uint32_t function, SourceFiles *files) {
    struct line_range range = profile_lines_of(profile, function);
    for (guint i = 0; i < range.count; i++) {
        const char *problem = NULL;
        g_autofree char *text = source_files_text(files, &range.lines[i], &problem);
        if (text) return true;
    }
    return false;
}

void by_line_print_step(FILE *out, const struct table *table, const char *folder_word) {
    g_autoptr(SourceFiles) files = source_files_new();
    for (guint i = 0; i < table->rows->len; i++) {
        uint32_t id = table_row(table, i)->function;
        if (!has_text(table->profile, id, files)) continue;
        g_autofree char *func_word = shell_word(profile_function(table->profile, id)->func);
        fprintf(out, "Lines:   callprof report %s --lines %s\n", folder_word, func_word);
        return;
    }
}
