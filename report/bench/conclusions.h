// Sums up a benchmark in sentences.
#ifndef CALLPROF_CONCLUSIONS_H
#define CALLPROF_CONCLUSIONS_H

#include "report/bench/findings.h"

// A new array of char *: failures, what the tables' marks mean, the best settings and the verdict.
GPtrArray *conclusions_new(const struct findings *findings);

#endif
