// The table of the kinds of warning.
#include "report/model/warning.h"

#include <glib.h>

// Stored profiles hold these names, so a name never changes. docs/files.md lists the rows.
static const struct {
    const char *name;
    unsigned doubts;
} kinds[WARNING_KINDS] = {
    [WARNING_UNKNOWN] = {"unknown", DOUBT_EVERYTHING},
    [WARNING_LOST_CALLS] = {"lost_calls", DOUBT_COUNTS | DOUBT_CALLERS | DOUBT_TIMES},
    // The record does not say which detail.
    [WARNING_LOST_DETAIL] = {"lost_detail", DOUBT_CALLERS | DOUBT_TIMES | DOUBT_NAMES},
    [WARNING_LOST_PROCESSES] = {"lost_processes", DOUBT_COUNTS | DOUBT_TIMES},
    // Of the sections that are there, and of the whole run, the figures are right.
    [WARNING_LOST_SECTIONS] = {"lost_sections", DOUBT_NOTHING},
    [WARNING_LOST_PHASES] = {"lost_phases", DOUBT_SPANS},
    [WARNING_LEFT_RUNNING] = {"left_running", DOUBT_COUNTS | DOUBT_TIMES},
    [WARNING_UNOBSERVED_ENDING] = {"unobserved_ending", DOUBT_TIMES},
    [WARNING_ENDED_IN_WINDOW] = {"ended_in_window", DOUBT_NOTHING},
    [WARNING_LATE_REPAIRS] = {"late_repairs", DOUBT_TIMES},
    [WARNING_MISSED_SAMPLES] = {"missed_samples", DOUBT_TIMES},
    [WARNING_OUTDATED] = {"outdated", DOUBT_COUNTS | DOUBT_CALLERS | DOUBT_TIMES},
    [WARNING_STACK_SWITCHES] = {"stack_switches", DOUBT_CALLERS | DOUBT_TIMES},
    [WARNING_UNHOOKED_COROUTINES] = {"unhooked_coroutines", DOUBT_CALLERS | DOUBT_TIMES},
    [WARNING_OPEN_SECTION] = {"open_section", DOUBT_SPANS},
    [WARNING_OPEN_PHASE] = {"open_phase", DOUBT_SPANS},
    [WARNING_MISUSE] = {"misuse", DOUBT_NOTHING},
    [WARNING_UNMATCHED_FUNC] = {"unmatched_func", DOUBT_NOTHING},
    [WARNING_MANY_SECTIONS] = {"many_sections", DOUBT_NOTHING},
    [WARNING_UNAPPLIED_OPTIONS] = {"unapplied_options", DOUBT_COUNTS | DOUBT_CALLERS | DOUBT_TIMES},
    [WARNING_UNPATCHED_HOOKS] = {"unpatched_hooks", DOUBT_TIMES},
    [WARNING_MISSING_SYMBOLS] = {"missing_symbols", DOUBT_NAMES},
    [WARNING_FOLDED_FUNCTIONS] = {"folded_functions", DOUBT_COUNTS | DOUBT_CALLERS | DOUBT_TIMES},
    [WARNING_DOUBTFUL_CALLERS] = {"doubtful_callers", DOUBT_CALLERS},
    [WARNING_MIXED_CLOCKS] = {"mixed_clocks", DOUBT_TIMES},
    [WARNING_MIXED_OPTIONS] = {"mixed_options", DOUBT_COUNTS | DOUBT_CALLERS | DOUBT_TIMES},
    [WARNING_SHARED_FOLDER] = {"shared_folder", DOUBT_NOTHING},
};

const char *warning_kind_name(enum warning_kind kind) {
    return kinds[kind].name;
}

enum warning_kind warning_kind_named(const char *name) {
    for (enum warning_kind kind = 0; kind < WARNING_KINDS; kind++) {
        if (g_str_equal(kinds[kind].name, name)) return kind;
    }
    return WARNING_UNKNOWN;
}

unsigned warning_kind_doubts(enum warning_kind kind) {
    return kinds[kind].doubts;
}
