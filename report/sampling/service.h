// Answers `callprof report --pid` for a run under --fast, whose times are in the launcher alone.
#ifndef CALLPROF_SERVICE_H
#define CALLPROF_SERVICE_H

#include "report/sampling/perf_sampler.h"

// Of `facts`, only `rank` and `statuses` are used. Where it cannot listen, it answers nobody.
struct service *service_new(struct perf_sampler *sampler, struct symbolizer *symbolizer,
                            struct process_facts facts);

// Deals with whoever is waiting, without waiting for them. Call it often.
void service_answer(struct service *service, struct known_records records);

// Closes the windows that are open, and frees the service.
void service_finish(struct service *service, struct known_records records);

#endif
