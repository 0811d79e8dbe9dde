// Writes a benchmark's tables and conclusions for a terminal, and as Markdown.
#include "report/base/markdown.h"
#include "report/bench/conclusions.h"
#include "report/bench/headline.h"
#include "report/bench/narrow_table.h"
#include "report/bench/outputs.h"
#include "report/bench/tables.h"

void bench_report_write_text(FILE *out, const struct bench_report *report) {
    struct terminal terminal = terminal_for(out);
    g_autoptr(GArray) tables = tables_new(report);
    for (guint i = 0; i < tables->len; i++) {
        const struct titled_grid *table = &g_array_index(tables, struct titled_grid, i);
        if (i > 0) fputc('\n', out);
        terminal_print(&terminal, "%s", table->title);
        narrow_table_print(table->grid, &terminal);
    }
    g_autoptr(GPtrArray) lines = conclusions_new(report);
    if (lines->len > 0) fputc('\n', out);
    for (guint i = 0; i < lines->len; i++) {
        terminal_print(&terminal, "%s", (const char *)lines->pdata[i]);
    }
}

void bench_report_write_markdown(FILE *out, const struct bench_report *report) {
    if (report->reference) {
        g_autofree char *headline = headline_new(report);
        fputs("## ", out);
        markdown_paragraph(out, "%s", headline);
    }
    g_autoptr(GArray) tables = tables_new(report);
    for (guint i = 0; i < tables->len; i++) {
        const struct titled_grid *table = &g_array_index(tables, struct titled_grid, i);
        fputs("### ", out);
        markdown_paragraph(out, "%s", table->title);
        markdown_table(out, table->grid);
    }
    g_autoptr(GPtrArray) lines = conclusions_new(report);
    for (guint i = 0; i < lines->len; i++) {
        markdown_paragraph(out, "%s", (const char *)lines->pdata[i]);
    }
    for (guint i = 0; i < report->warnings->len; i++) {
        markdown_paragraph(out, "Warning: %s", (const char *)report->warnings->pdata[i]);
    }
}
