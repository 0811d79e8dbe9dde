// Writes a benchmark as one page, with no script: the findings, the plots and how they were made.
#include "report/base/embedded.h"
#include "report/base/figures.h"
#include "report/bench/conclusions.h"
#include "report/bench/headline.h"
#include "report/bench/outputs.h"
#include "report/bench/plots.h"
#include "report/bench/table_view.h"
#include "report/bench/tables.h"

EMBED_TEXT(bench_page_start, "report/bench/page_start.html");

enum { COLUMNS_THAT_FIT = 4 };

static const char *const tone_classes[] = {
    [GRID_PLAIN] = "", [GRID_BAD] = " class=\"bad\"", [GRID_GOOD] = " class=\"good\""};

static GHashTable *find_best(const struct bench_report *report) {
    GHashTable *best = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) rankings = rankings_new(report);
    for (guint i = 0; i < rankings->len; i++) {
        const struct ranking *ranking = &g_array_index(rankings, struct ranking, i);
        if (!ranking->best || ranking->among) continue;
        g_hash_table_add(best, (void *)result_row_statistics(ranking->best, ranking->label));
    }
    return best;
}

static void write_findings(const struct page *page) {
    const struct bench_report *report = page->report;
    enum grid_tone tone = bench_report_fails(report) ? GRID_BAD : GRID_PLAIN;
    if (report->reference && bench_report_pass(report) &&
        bench_report_count(report, VERDICT_INCONCLUSIVE) == 0) {
        tone = GRID_GOOD;
    }
    g_autofree char *headline = headline_new(report);
    page_element(page, "h1", tone_classes[tone], headline);
    g_autoptr(GPtrArray) lines = conclusions_new(report);
    for (guint i = 0; i < report->warnings->len; i++) {
        g_ptr_array_add(lines, g_strconcat("Warning: ", report->warnings->pdata[i], NULL));
    }
    for (guint i = 0; i < lines->len; i++) {
        if (!g_str_equal(lines->pdata[i], headline)) page_element(page, "p", "", lines->pdata[i]);
    }
}

// A narrow screen lists a row's cells, so each carries its column's title.
static void write_row(const struct page *page, const struct titled_grid *table,
                      const struct table_view *view, size_t row) {
    fputs("<tr>", page->out);
    page_element(page, "th", "", table_view_text(view, row, 0));
    for (size_t column = 1; column < view->columns; column++) {
        size_t cell = table_view_index(view, row, column);
        fputs("<td data-title=\"", page->out);
        page_text(page, table_view_text(view, 0, column));
        fprintf(page->out, "\"%s><span>", tone_classes[view->grid.tones[cell]]);
        page_text(page, view->grid.cells[cell]);
        page_mark_best(page, table->measured->pdata[cell]);
        fputs("</span></td>\n", page->out);
    }
    fputs("</tr>\n", page->out);
}

static void write_table(const struct page *page, const struct titled_grid *table) {
    struct grid_contents grid = grid_contents(table->grid);
    struct table_view view =
        table_view_of(grid, grid.column_count > MAX(COLUMNS_THAT_FIT, grid.row_count));
    page_element(page, "h2", "", table->title);
    fputs("<div class=\"scrolls\"><table class=\"cells\">\n<thead><tr>", page->out);
    for (size_t i = 0; i < view.columns; i++)
        page_element(page, "th", "", table_view_text(&view, 0, i));
    fputs("</tr></thead>\n", page->out);
    for (size_t row = 1; row < view.rows; row++) write_row(page, table, &view, row);
    fputs("</table></div>\n", page->out);
}

static void write_command(const struct page *page, const struct result_row *row, const char *side) {
    g_autofree char *runs = figure_counted(row->runs, "run", "runs");
    g_autofree char *name = g_strdup_printf("%s%s, %s", row->name, side, runs);
    page_element(page, "dt", "", name);
    page_element(page, "dd", " class=\"command\"", row->command);
}

static void write_machine(const struct page *page, const char *title,
                          const struct machine *machine) {
    page_element(page, "h2", "", title);
    fputs("<dl>\n", page->out);
    for (int i = 0; i < MACHINE_FACTS; i++) {
        if (!machine->facts[i]) continue;
        page_element(page, "dt", "", machine_fact_names[i]);
        page_element(page, "dd", "", machine->facts[i]);
    }
    fputs("</dl>\n", page->out);
}

static void write_method(const struct page *page) {
    const struct bench_report *report = page->report;
    fputs("<h2>Commands</h2>\n<dl>\n", page->out);
    for (guint i = 0; i < report->results->rows->len; i++) {
        const struct result_row *row = results_row(report->results, i);
        const struct result_row *reference = bench_report_reference(report, row);
        write_command(page, row, "");
        if (reference)
            write_command(page, reference, report->from_baseline ? " (baseline)" : " (reference)");
    }
    fputs("</dl>\n", page->out);
    write_machine(page, "Machine", &report->results->machine);
    if (report->from_baseline)
        write_machine(page, "The baseline's machine", &report->reference->machine);
}

void bench_report_write_html(FILE *out, const struct bench_report *report) {
    g_autoptr(GHashTable) best = find_best(report);
    struct page page = {out, report, best};
    fputs(bench_page_start, out);
    write_findings(&page);
    plots_write_sweep(&page);
    g_autoptr(GArray) tables = tables_new(report);
    for (guint i = 0; i < tables->len; i++) {
        write_table(&page, &g_array_index(tables, struct titled_grid, i));
    }
    plots_write_runs(&page);
    write_method(&page);
    fputs("</body>\n</html>\n", out);
}
