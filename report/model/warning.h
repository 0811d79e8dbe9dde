// What can be wrong with a profile, and which of its figures each thing casts doubt on.
//
// Code acts on a warning's kind, and only people read its message. To add a kind, add it here and
// give it a row in warning.c.
#ifndef CALLPROF_WARNING_H
#define CALLPROF_WARNING_H

// Bits of a set.
enum doubt {
    DOUBT_NOTHING = 0,
    DOUBT_COUNTS = 1 << 0,   // how often functions were called
    DOUBT_CALLERS = 1 << 1,  // who made the calls that were counted, and along which paths
    DOUBT_TIMES = 1 << 2,    // of functions, and so of the sections that hold them
    DOUBT_NAMES = 1 << 3,    // with files and lines
    DOUBT_SPANS = 1 << 4,    // how long sections or phases lasted
    DOUBT_EVERYTHING = DOUBT_COUNTS | DOUBT_CALLERS | DOUBT_TIMES | DOUBT_NAMES | DOUBT_SPANS,
};

enum warning_kind {
    WARNING_UNKNOWN,  // stored without a kind, or with one that a later release added

    WARNING_LOST_CALLS,
    WARNING_LOST_DETAIL,  // memory ran out, but every call was counted
    WARNING_LOST_PROCESSES,
    WARNING_LOST_SECTIONS,
    WARNING_LOST_PHASES,
    WARNING_LEFT_RUNNING,
    WARNING_UNOBSERVED_ENDING,
    WARNING_ENDED_IN_WINDOW,
    WARNING_LATE_REPAIRS,
    WARNING_MISSED_SAMPLES,
    WARNING_OUTDATED,
    WARNING_STACK_SWITCHES,
    WARNING_UNHOOKED_COROUTINES,

    WARNING_OPEN_SECTION,
    WARNING_OPEN_PHASE,
    WARNING_MISUSE,  // of the functions in callprof.h

    WARNING_UNMATCHED_FUNC,
    WARNING_MANY_SECTIONS,
    WARNING_UNAPPLIED_OPTIONS,
    WARNING_UNPATCHED_HOOKS,
    WARNING_MISSING_SYMBOLS,
    WARNING_FOLDED_FUNCTIONS,
    WARNING_DOUBTFUL_CALLERS,

    WARNING_MIXED_CLOCKS,
    WARNING_MIXED_OPTIONS,
    WARNING_SHARED_FOLDER,

    WARNING_KINDS,
};

struct warning {
    enum warning_kind kind;
    const char *message;  // whole sentences
};

// As profile.db stores it: `lost_calls`.
const char *warning_kind_name(enum warning_kind kind);
// WARNING_UNKNOWN if no kind has this name.
enum warning_kind warning_kind_named(const char *name);

// A set of enum doubt.
unsigned warning_kind_doubts(enum warning_kind kind);

#endif
