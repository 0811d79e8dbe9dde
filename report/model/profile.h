// The profile model: what records are read into, profile.db stores, and every output is made from.
//
// Only edges carry counts. A function's row is the sum of the edges that lead to it, so the tables
// always agree with one another. All text is valid UTF-8, never NULL, and owned by the profile.
#ifndef CALLPROF_PROFILE_H
#define CALLPROF_PROFILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "report/base/units.h"
#include "report/model/measure.h"
#include "report/model/warning.h"
#include "symbolizer/valid_text.h"

// Function ids count from 1. This one is the caller of calls that have no instrumented caller.
#define NO_FUNCTION 0
#define NO_PARENT UINT32_MAX
#define NO_RANK (-1)
// The command of a merge of unlike runs.
#define SEVERAL_COMMANDS "several commands"

// Negative, zero or positive, as a sorting function returns it.
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

// Two functions are the same when module, build_id, offset and signature are.
struct function {
    const char *func, *signature, *linkage;
    const char *file;
    uint32_t line;
    const char *module;    // the file's name, without its folder
    const char *build_id;  // in hexadecimal; empty when there is none
    uint64_t offset;
    bool throttled;  // its calls stopped being counted part of the way through
    bool hidden;     // by profile_hide, so no edge or path leads to it; not stored
    bool ascii;      // func, signature, file and module all are; set by profile_add_function
};

// What one caller's calls of one callee add up to. Counts can be 0 beside times that are not: a
// call that began before a section, a window or a fork, or that a coroutine resumed.
//
// Under --fast, ccalls and primitive_calls are NOT_MEASURED, and so is the ncalls of an edge that
// only samples saw. A row's ncalls is the sum of its counted edges, if it has any.
struct edge {
    uint32_t caller, callee;
    uint64_t ncalls;
    uint64_t tottime_ns;
    uint64_t overhead_ns;  // the estimated part of tottime_ns that is the hooks' own cost
    // Calls made while this same edge was not open: the edge's ccalls and cumtime in pstats.
    uint64_t ccalls, cumtime_ns;
    // Calls made while the callee was not open at all: its share of the callee's ccalls and
    // cumtime.
    uint64_t primitive_calls, primitive_ns;
    EACH_ADDED_MEASURE(MEASURE_MEMBER)
};

// A node of a thread's call-path tree; a parent comes before its children. A node whose function is
// NO_FUNCTION is the marked leaf that holds all that was called beyond the paths that were kept.
// Over a thread, ncalls and tottime_ns add up to the same as over its edges. Under --fast,
// though, every path's ncalls is NOT_MEASURED.
struct path {
    uint32_t parent;  // an index into the same array, or NO_PARENT
    uint32_t function;
    uint64_t ncalls, tottime_ns;
    EACH_PATH_MEASURE(MEASURE_MEMBER)
};

struct thread {
    uint32_t process;  // an index into the profile's processes
    int32_t tid;       // 0 for `other threads`
    const char *name;
    GArray *edges;  // struct edge, each caller and callee once
    GArray *paths;  // struct path; empty when the profile was loaded without them
};

struct process {
    int32_t pid;
    int32_t rank;  // its MPI or Slurm rank, or NO_RANK
    const char *host, *command;
    const char *ending;  // "exited 0", "was killed by SIGSEGV", "is still running", ...
    uint64_t wall_ns;
    uint64_t started_ns;  // since 1970; 0 if unknown
    // The timeline has all its calls that took at least this long. 0 if it has no timeline.
    uint64_t timeline_least_ns;
    bool has_lengths;  // its calls were timed one by one, so it has lengths and slowest calls
    GArray *lengths;   // struct lengths, combined; profile_add_process makes it, empty
};

// What all threads of one process did between a section's begin and its end.
struct section {
    const char *name;  // unique in the profile
    uint32_t process;
    uint64_t start_ns;  // since the process began
    uint64_t wall_ns;
    GArray *edges;    // struct edge
    GArray *lengths;  // struct lengths, combined, of the calls that ended in it
};

// A node of the timer tree; a parent comes before its children, and siblings stand in order of
// first use. The root is implied: top-level phases have NO_PARENT.
struct timer {
    uint32_t parent;
    const char *name;
    uint64_t count, total_ns;
};

// The uninstrumented frames between a caller and a callee; see profile_set_via.
struct via {
    uint32_t caller, callee;
    const char *frames;
};

// The self time that samples found on one line of a function; see lines.h.
struct source_line {
    uint32_t function;
    uint32_t line;     // 0 if unknown
    const char *file;  // another than the function's, where code was inlined; empty if unknown
    uint64_t tottime_ns;
    int64_t built_ns;  // when the module's file was last written, since 1970; 0 if unknown
};

// Facts about the run as a whole.
struct run {
    const char *command, *ending;
    const char *clock;  // for clock_named: the name of a clock, or MIXED_CLOCKS
    bool throttle;      // --throttle was given
    bool only;          // --only was given
    int64_t started;    // seconds since 1970
    uint64_t wall_ns;
    uint64_t samples, dropped_samples;  // outside and inside the hooks, where samples were taken
    uint64_t repairs;                   // frames closed without their exit hook
    uint64_t lost_calls;                // calls that could not be recorded
    // The calls of functions that were hooked in an inlined copy, in that copy or not. Hooks that
    // are added after inlining have none. May be NOT_MEASURED.
    uint64_t inlined_calls;
    uint64_t evened_out;  // tallies that the record reader had to even out; may be NOT_MEASURED
    // Under --fast: samples that the kernel had no room for, and those among `samples` whose stack
    // could not be followed to its start. Either may be NOT_MEASURED.
    uint64_t lost_samples, cut_stacks;
};

struct profile {
    struct run run;
    GArray *functions;                // struct function, indexed by id; element 0 has empty names
    GArray *processes;                // struct process
    GArray *threads;                  // struct thread
    GArray *sections;                 // struct section, in order of beginning
    GArray *timers;                   // struct timer
    GArray *vias;                     // struct via
    GArray *lines;                    // struct source_line
    GArray *slowest;                  // struct slow_call; see slow_calls.h
    GArray *phases;                   // struct long_phase
    GArray *timeline;                 // struct call
    GArray *warnings;                 // struct warning, each message once; see also doubts.h
    struct profile_indexes *indexes;  // private to the model
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);

// For `g_autoptr(Profile)`, which needs a one-word type name.
typedef struct profile Profile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// A copy of `text`, made valid and at most LONGEST_TEXT bytes, that lasts as long as the profile.
// NULL gives the empty text.
const char *profile_text(struct profile *profile, const char *text);

// The functions below copy the text that they are given, through profile_text.

void profile_set_run(struct profile *profile, const struct run *run);
// Returns the id of this function, adding it if it is new. `throttled` sticks once set.
uint32_t profile_add_function(struct profile *profile, const struct function *function);
// Returns the new process's index.
uint32_t profile_add_process(struct profile *profile, const struct process *process);
// The result has empty arrays to fill, and is valid until the next thread is added.
struct thread *profile_add_thread(struct profile *profile, uint32_t process, int32_t tid,
                                  const char *name);
// Likewise. A name that is taken is numbered: `step`, `step-2`, `step-3`.
struct section *profile_add_section(struct profile *profile, uint32_t process, const char *name);
// Adds to the child of `parent` that has this name, creating it if need be. Returns its index.
uint32_t profile_add_timer(struct profile *profile, uint32_t parent, const char *name,
                           uint64_t count, uint64_t total_ns);
// A message that is there already is not repeated, but gets this kind if it had none.
void profile_warn(struct profile *profile, enum warning_kind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// The uninstrumented frames between a caller and a callee, outermost first, as `qsort > msort`.
// The first text given for an edge stays; an edge without any has the empty text.
void profile_set_via(struct profile *profile, uint32_t caller, uint32_t callee, const char *via);
const char *profile_via(const struct profile *profile, uint32_t caller, uint32_t callee);

static inline bool profile_has_calls(const struct profile *profile) {
    return profile->functions->len > 1;
}

static inline const struct function *profile_function(const struct profile *profile, uint32_t id) {
    return &g_array_index(profile->functions, struct function, id);
}

static inline struct process *profile_process(const struct profile *profile, uint32_t index) {
    return &g_array_index(profile->processes, struct process, index);
}

static inline struct thread *profile_thread(const struct profile *profile, uint32_t index) {
    return &g_array_index(profile->threads, struct thread, index);
}

static inline struct section *profile_section(const struct profile *profile, uint32_t index) {
    return &g_array_index(profile->sections, struct section, index);
}

// The indexes (uint32_t) of a process's threads.
const GArray *profile_threads_of(const struct profile *profile, uint32_t process);

// Sets the measures that need more than these `abilities` of a clock to NOT_MEASURED, in the
// threads and sections of the last process.
void profile_blank_unmeasured(struct profile *profile, unsigned abilities);

// Combines every count and time of `edge` into `sum`.
void edge_add(struct edge *sum, const struct edge *edge);

// Sums the elements of `edges` that have the same caller and callee, in place, and drops those
// whose counts and times are all 0 or not measured. The result is ordered by callee, then by
// caller.
void edges_combine(GArray *edges);

#endif
