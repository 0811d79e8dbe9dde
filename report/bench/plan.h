// Turns the command line's workloads, references, parameters and functions into commands to run.
#ifndef CALLPROF_PLAN_H
#define CALLPROF_PLAN_H

#include "report/bench/results.h"

// As typed. Each list ends with NULL, or is NULL.
struct plan_request {
    GStrv command;     // words
    GStrv workloads;   // NAME=COMMAND
    GStrv against;     // [NAME=]COMMAND
    GStrv parameters;  // NAME=V1,V2
    GStrv watches;     // [LABEL=]FUNC
    GStrv within;      // FUNC
};

struct bench_job {
    GStrv words;
    struct result_row *row;  // where its times go
    bool is_reference;
};

struct plan {
    GStrv funcs;   // the watched FUNCs, in the order of the labels; the total's label comes last
    GStrv within;  // never NULL
    GArray *sweep;
    GArray *jobs;  // struct bench_job; a reference follows the job that it is compared with
    // Still without times. Each workload has a row for each combination, in the sweep's order.
    struct results *results;
    struct results *against;  // NULL without --against
};

// NULL after wrong usage.
struct plan *plan_new(const struct plan_request *request, GError **error);
void plan_free(struct plan *plan);

typedef struct plan Plan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

static inline const struct bench_job *plan_job(const struct plan *plan, guint index) {
    return &g_array_index(plan->jobs, struct bench_job, index);
}

// The row's name, which for a reference says so. The caller frees it.
char *job_name(const struct bench_job *job);

#endif
