// The one table of measures: the counts and times that a function's row shows.
//
// From a measure's row follow its members in the model's structs, how they are summed and stored,
// its columns in the SQL views, CSV and JSON, and its name for --sort and --metric. What is left to
// write is its arithmetic: the code in report/record/ that gives each edge its amount.
#ifndef CALLPROF_MEASURE_H
#define CALLPROF_MEASURE_H

#include <stddef.h>

#include "report/model/amount.h"

// The tables that can show a measure.
enum measure_place {
    IN_FUNCTIONS = 1 << 0,  // profile.csv, a section's table, JSON's functions, function_totals
    IN_THREADS = 1 << 1,    // threads.csv
    IN_CALLERS = 1 << 2,    // callers.csv, JSON's callers, caller_totals
    IN_TOTALS = 1 << 3,     // sections.csv, and JSON's totals of each part
    IN_RANKS = 1 << 4,      // the CSV of --by rank
    IN_DIFF = 1 << 5,       // diff's CSV and --metric
    EVERYWHERE = (1 << 6) - 1,
};

// A row is (ID, member, fields of struct measure_facts).
// clang-format off

// Those of profile.db version 1. Cumtime is first so that it is the default order.
#define FIRST_MEASURES(ROW)                                                                        \
    ROW(CUMTIME, cumtime_ns, .name = "cumtime", .label = "total", .title = "Total time",           \
        .is_time = true, .places = EVERYWHERE & ~IN_TOTALS, .share = "primitive_ns")               \
    ROW(TOTTIME, tottime_ns, .name = "tottime", .label = "self", .title = "Self time",             \
        .is_time = true, .places = EVERYWHERE)                                                     \
    ROW(NCALLS, ncalls, .name = "ncalls", .label = "calls", .title = "Calls",                      \
        .places = EVERYWHERE, .sums_known = true)                                                  \
    ROW(CCALLS, ccalls, .name = "ccalls", .label = "ccalls", .title = "Non-recursive calls",       \
        .places = EVERYWHERE & ~(IN_TOTALS | IN_RANKS), .share = "primitive_calls")                \
    ROW(OVERHEAD, overhead_ns, .name = "overhead", .label = "overhead", .title = "Overhead",       \
        .is_time = true, .places = IN_FUNCTIONS | IN_THREADS | IN_TOTALS)

// Every later one goes at the end of this list. It may be NOT_MEASURED, and its columns follow all
// of version 1's. An EDGE row is kept for each edge. An EDGE_AND_PATH row is a part of tottime, and
// is kept for each call path too.
#define ADDED_MEASURES(EDGE, EDGE_AND_PATH)                                                        \
    EDGE(WORKTIME, worktime_ns, .name = "worktime", .label = "work", .title = "Work",              \
         .is_time = true, .places = EVERYWHERE)                                                    \
    EDGE(BLOCKED, blocked_ns, .name = "blocked", .label = "blocked", .title = "Blocked time",      \
         .is_time = true, .places = EVERYWHERE, .needs = SEES_WAITING)                             \
    EDGE(PREEMPTED, preempted_ns, .name = "preempted", .label = "preempted",                       \
         .title = "Preempted time", .is_time = true, .places = EVERYWHERE, .needs = SEES_WAITING)

// The lengths of a function's single calls. Edges do not have them, and they cannot be summed: a
// row takes them from its struct lengths.
#define LENGTH_MEASURE(ROW, id, text, heading, percent)                                            \
    ROW(id, text##_ns, .name = #text, .label = #text, .title = (heading), .is_time = true,         \
        .places = IN_FUNCTIONS | IN_RANKS | IN_DIFF, .percentile = (percent))
#define EACH_LENGTH_MEASURE(ROW)                                                                   \
    LENGTH_MEASURE(ROW, P50, p50, "The median call", 50)                                           \
    LENGTH_MEASURE(ROW, P90, p90, "The 90th percentile of calls", 90)                              \
    LENGTH_MEASURE(ROW, P99, p99, "The 99th percentile of calls", 99)                              \
    LENGTH_MEASURE(ROW, MAX, max, "The longest call", 100)

// clang-format on

#define MEASURE_SKIPPED(...)
#define EACH_ADDED_MEASURE(ROW) ADDED_MEASURES(ROW, ROW)
#define EACH_PATH_MEASURE(ROW) ADDED_MEASURES(MEASURE_SKIPPED, ROW)
#define EACH_MEASURE(ROW) FIRST_MEASURES(ROW) EACH_ADDED_MEASURE(ROW)

#define MEASURE_MEMBER(id, member, ...) uint64_t member;
#define MEASURE_ID(id, ...) MEASURE_##id,
enum measure { EACH_MEASURE(MEASURE_ID) EACH_LENGTH_MEASURE(MEASURE_ID) ROW_MEASURES };
// Edges have the measures below MEASURES, and rows those below ROW_MEASURES.
#define MEASURES MEASURE_P50

static inline bool measure_is_length(enum measure measure) {
    return measure >= MEASURES;
}

struct measure_facts {
    const char *name;   // in CSV, JSON and the SQL views
    const char *label;  // in text tables. --sort and --metric take it as well as the name.
    const char *title;  // to begin a sentence
    bool is_time;       // in nanoseconds; otherwise a count
    bool is_maximum;    // two amounts combine into the larger one, not into their sum
    // A sum passes over parts that were not measured. Those are calls that no hook saw, so the sum
    // is of the counted calls, as under any clock.
    bool sums_known;
    unsigned percentile;  // of a length; 100 for the longest
    unsigned places;      // enum measure_place
    unsigned needs;       // enum clock_ability; under a clock that lacks one, it is NOT_MEASURED
    // The member of struct edge, and column of profile.db, that holds it.
    const char *member;
    // Where recursion makes a callee's edges add up to more than its row: the member that holds
    // each edge's share of the row, as row_from_edges takes it. Otherwise NULL.
    const char *share;
};

extern const struct measure_facts measures[ROW_MEASURES];

static inline uint64_t measure_combine(enum measure measure, uint64_t one, uint64_t other) {
    // NOT_MEASURED is the largest amount, so it prevails either way.
    if (measures[measure].is_maximum) return one > other ? one : other;
    return measures[measure].sums_known ? amount_add_known(one, other) : amount_add(one, other);
}

// Takes a name or a label, in any letter case.
bool measure_find(const char *name, enum measure *measure);

enum measure_age { MEASURES_FIRST = 1, MEASURES_ADDED = 2, MEASURES_ALL = 3 };

struct measure_list {
    size_t count;
    enum measure at[ROW_MEASURES];
};

// The measures that a table shows, in the order of its columns.
struct measure_list measures_in(enum measure_place place, enum measure_age age);

#endif
