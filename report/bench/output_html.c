// Writes a benchmark's tables and conclusions as one page, with no script.
#include "report/base/embedded.h"
#include "report/bench/conclusions.h"
#include "report/bench/outputs.h"
#include "report/bench/tables.h"

EMBED_TEXT(bench_page_start, "report/bench/page_start.html");

static void write_element(FILE *out, const char *tag, const char *attributes, const char *text) {
    g_autofree char *clean = terminal_clean(text);
    g_autofree char *escaped = g_markup_escape_text(clean, -1);
    fprintf(out, "<%s%s>%s</%s>\n", tag, attributes, escaped, tag);
}

static void write_table(FILE *out, struct grid_contents grid) {
    static const char *const classes[] = {
        [GRID_PLAIN] = "", [GRID_BAD] = " class=\"bad\"", [GRID_GOOD] = " class=\"good\""};
    fputs("<table>\n", out);
    for (size_t row = 0; row < grid.row_count; row++) {
        fputs("<tr>\n", out);
        for (size_t column = 0; column < grid.column_count; column++) {
            size_t cell = row * grid.column_count + column;
            write_element(out, row == 0 || column == 0 ? "th" : "td", classes[grid.tones[cell]],
                          grid.cells[cell]);
        }
        fputs("</tr>\n", out);
    }
    fputs("</table>\n", out);
}

void bench_report_write_html(FILE *out, const struct bench_report *report) {
    fputs(bench_page_start, out);
    g_autoptr(GArray) tables = tables_new(report);
    for (guint i = 0; i < tables->len; i++) {
        const struct titled_grid *table = &g_array_index(tables, struct titled_grid, i);
        write_element(out, "h2", "", table->title);
        write_table(out, grid_contents(table->grid));
    }
    g_autoptr(GPtrArray) lines = conclusions_new(report);
    for (guint i = 0; i < report->warnings->len; i++) {
        g_ptr_array_add(lines, g_strconcat("Warning: ", report->warnings->pdata[i], NULL));
    }
    for (guint i = 0; i < lines->len; i++) write_element(out, "p", "", lines->pdata[i]);
    fputs("</body>\n</html>\n", out);
}
