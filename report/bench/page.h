// What the parts of a benchmark's HTML page share.
#ifndef CALLPROF_BENCH_PAGE_H
#define CALLPROF_BENCH_PAGE_H

#include <stdio.h>

#include "report/bench/bench_report.h"

struct page {
    FILE *out;
    const struct bench_report *report;
    GHashTable *best;  // the set of struct statistics that lead a workload's or a column's ranking
};

// Writes any text so that it stays text, in an element or in a quoted attribute.
void page_text(const struct page *page, const char *text);

// `attributes` is markup, and is empty or starts with a space.
void page_element(const struct page *page, const char *tag, const char *attributes,
                  const char *text);

bool page_is_best(const struct page *page, const struct statistics *statistics);

// Writes a badge if the cell is the best.
void page_mark_best(const struct page *page, const struct statistics *statistics);

#endif
