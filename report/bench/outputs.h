// The output formats of `callprof bench`.
#ifndef CALLPROF_BENCH_OUTPUTS_H
#define CALLPROF_BENCH_OUTPUTS_H

#include <stdio.h>

#include "report/bench/findings.h"

// The caller checks `out` for write errors.
typedef void findings_writer(FILE *out, const struct findings *findings);

// These leave the warnings to the command's messages.
findings_writer findings_write_text;
findings_writer findings_write_csv;

// These are read away from the terminal, so they hold the warnings too.
findings_writer findings_write_markdown;
findings_writer findings_write_html;
findings_writer findings_write_json;

#endif
