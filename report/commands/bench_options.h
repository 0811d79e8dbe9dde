// The command line of `callprof bench`.
#ifndef CALLPROF_BENCH_OPTIONS_H
#define CALLPROF_BENCH_OPTIONS_H

#include "report/bench/plan.h"
#include "report/commands/format_table.h"

struct bench_options {
    struct plan *plan;
    uint32_t runs, warmups;
    uint64_t timeout_ns;  // 0 for none
    struct thresholds thresholds;
    bool paired;  // --against without --sigma
    gboolean strict;
    const struct format *format;
    char *save, *baseline, *folder;  // NULL when not given
    gboolean decimal_comma;
};

// `argv` ends with NULL. False, after a message, on wrong usage.
bool bench_options_parse(struct bench_options *options, char **argv);
void bench_options_clear(struct bench_options *options);

typedef struct bench_options BenchOptions;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BenchOptions, bench_options_clear)

#endif
