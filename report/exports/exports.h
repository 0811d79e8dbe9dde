// The writers of the files that other viewers read.
#ifndef CALLPROF_EXPORTS_H
#define CALLPROF_EXPORTS_H

#include "report/formats/format.h"

// docs/exports.md says what each holds. For a whole profile, pass a report that has
// only its `profile` set.
report_writer pstats_write;
report_writer callgrind_write;
report_writer pprof_write;
report_writer speedscope_write;
report_writer folded_write;
report_writer dot_write;
report_writer json_write;
report_writer trace_write;

#endif
