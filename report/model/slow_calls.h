// Single calls: each function's slowest ones, and the timeline of the longest. lengths.h has how
// long all of a function's calls took.
#ifndef CALLPROF_SLOW_CALLS_H
#define CALLPROF_SLOW_CALLS_H

#include "report/model/profile.h"

enum {
    SLOWEST_KEPT = 4,          // calls of each function
    WHOLE_STACKS_KEPT = 4096,  // of the longest slow calls
    CUT_STACK_CALLERS = 8,     // the innermost callers, which the others keep
    SLOW_CALLEES = 3,          // callees of each of those
    TIMELINE_KEPT = 32768,     // calls of all processes together
    PHASES_KEPT = 8192,
};

// profile.db holds these numbers.
enum call_ending {
    CALL_RETURNED,
    CALL_UNFINISHED,  // still open when its process ended, or was looked at
    CALL_CUT_OFF,     // by a jump, a fork, a coroutine's switch or throttling
    CALL_ENDINGS,
};

// "returned", "unfinished" or "cut off".
const char *call_ending_name(enum call_ending ending);

// An element of the profile's `timeline`.
struct call {
    uint32_t function, process;
    int32_t tid;
    enum call_ending ending;
    uint64_t start_ns;  // since the process began
    uint64_t duration_ns;
    uint64_t worktime_ns, blocked_ns, preempted_ns;  // parts of the duration; may be NOT_MEASURED
};

// An element of the profile's `phases`: one of the longest that ended, for the timeline.
struct long_phase {
    const char *name;
    uint32_t process;
    int32_t tid;
    uint64_t start_ns, duration_ns;  // as a call's
};

// Copies the name.
void profile_add_phase(struct profile *profile, struct long_phase phase);

// The time that one call spent in all its calls of one function.
struct callee_time {
    uint32_t function;  // NO_FUNCTION in an unused place
    uint64_t ns;
};

// An element of the profile's `slowest`.
struct slow_call {
    struct call call;
    const uint32_t *callers;  // function ids, outermost first, without the call's own
    uint32_t caller_count;
    bool callers_are_cut;                      // the outermost ones are missing
    struct callee_time callees[SLOW_CALLEES];  // most time first
};

// Copies the callers.
void profile_add_slow_call(struct profile *profile, const struct slow_call *slow);

// Call it after adding slow calls, or appending to the timeline. It orders the slow calls by
// function, longest first, and keeps SLOWEST_KEPT of each. It keeps the timeline's TIMELINE_KEPT
// longest calls, raises each process's timeline_least_ns to match, and orders them by process,
// thread and start, a caller before its callees. It does the same for the phases.
void profile_settle_calls(struct profile *profile);

// Drops all but the `most` longest calls of the timeline, which must then be settled. Returns the
// length below which it dropped them, or 0 if there were no more.
uint64_t profile_shorten_timeline(struct profile *profile, uint32_t most);

// A copy of the timeline.
GArray *profile_timeline_longest_first(const struct profile *profile);

struct slow_range {
    const struct slow_call *calls;  // longest first
    guint count;
};

struct slow_range profile_slowest_of(const struct profile *profile, uint32_t function);

// The call's index in the timeline, or the timeline's length if it is not there.
guint profile_find_in_timeline(const struct profile *profile, const struct call *call);

// Whether any process has lengths and slowest calls.
bool profile_has_lengths(const struct profile *profile);

// The largest timeline_least_ns of the processes; 0 if none has a timeline.
uint64_t profile_timeline_least_ns(const struct profile *profile);

// The timeline and the slowest calls can differ a little in its duration.
bool call_is_same(const struct call *one, const struct call *other);

// Whether `inner` ran while `outer` did, in the same thread.
bool call_is_within(const struct call *inner, const struct call *outer);

static inline const struct slow_call *profile_slow_call(const struct profile *profile,
                                                        guint index) {
    return &g_array_index(profile->slowest, struct slow_call, index);
}

static inline const struct call *profile_timeline_call(const struct profile *profile, guint index) {
    return &g_array_index(profile->timeline, struct call, index);
}

static inline uint64_t call_end_ns(const struct call *call) {
    return call->start_ns + call->duration_ns;
}

#endif
