// The output formats of `callprof bench`.
#ifndef CALLPROF_BENCH_OUTPUTS_H
#define CALLPROF_BENCH_OUTPUTS_H

#include <stdio.h>

#include "report/bench/bench_report.h"

// The caller checks `out` for write errors.
typedef void bench_report_writer(FILE *out, const struct bench_report *report);

// These leave the warnings to the command's messages.
bench_report_writer bench_report_write_text;
bench_report_writer bench_report_write_csv;

// These are read away from the terminal, so they hold the warnings too.
bench_report_writer bench_report_write_markdown;
bench_report_writer bench_report_write_html;
bench_report_writer bench_report_write_json;

#endif
