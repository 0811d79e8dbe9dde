// What the first screen and the text report have in common: the headline, the function rows, and
// the notes on how far the figures can be trusted.
#ifndef CALLPROF_SUMMARY_H
#define CALLPROF_SUMMARY_H

#include "report/base/terminal.h"
#include "report/model/table.h"

// `./app exited 0 after 2.41 s; 1 thread, 38.0M calls; 2.39 s of work`, after `prefix`. `whole` is
// the table of the whole profile.
void summary_print_headline(const struct terminal *terminal, const char *prefix,
                            const struct table *whole);

// The first `count` rows, which are sorted by `order`, and what their marks mean. They lead with
// their work if that is the order. `in_full` gives exact counts, notable waits, and sources.
void summary_print_rows(const struct terminal *terminal, const struct table *table, guint count,
                        enum sort_column order, bool in_full);

// See notes_new.
void summary_print_notes(const struct terminal *terminal, const struct table *whole,
                         const char *folder_word);

// Its func, or its signature if that is needed and short enough to read.
const char *summary_label(const struct function *function, bool needs_signature);

// `lexer.c:40`, or the module when the file is unknown. The caller frees it.
char *summary_source(const struct function *function);

// `12`, or as in pstats `12/3` when only 3 of the calls were not recursive. The caller frees it.
char *summary_exact_calls(uint64_t ncalls, uint64_t ccalls);

#endif
