// Writes text and marks into a benchmark's HTML page.
#include "report/bench/page.h"

#include "report/base/terminal.h"

void page_text(const struct page *page, const char *text) {
    g_autofree char *clean = terminal_clean(text);
    g_autofree char *escaped = g_markup_escape_text(clean, -1);
    fputs(escaped, page->out);
}

void page_element(const struct page *page, const char *tag, const char *attributes,
                  const char *text) {
    fprintf(page->out, "<%s%s>", tag, attributes);
    page_text(page, text);
    fprintf(page->out, "</%s>\n", tag);
}

bool page_is_best(const struct page *page, const struct statistics *statistics) {
    return g_hash_table_contains(page->best, statistics);
}

void page_mark_best(const struct page *page, const struct statistics *statistics) {
    if (page_is_best(page, statistics)) fputs(" <mark>best</mark>", page->out);
}
