// The messages of version 1. They are history, and do not follow changes to today's wording.
#include "report/store/first_warnings.h"

#include <glib.h>

static const struct {
    const char *pattern;
    enum warning_kind kind;
} messages[] = {
    {"The calls of * process(es) are lost, *", WARNING_LOST_PROCESSES},
    {"Some calls may be missing: *", WARNING_LOST_PROCESSES},
    {"The profiler ran out of memory or disk space: some calls *", WARNING_LOST_CALLS},
    {"The profiler ran out of memory or disk space: the counts are whole*", WARNING_LOST_DETAIL},
    {"The options that name functions could not be applied *", WARNING_UNAPPLIED_OPTIONS},
    {"The command left processes running, *", WARNING_LEFT_RUNNING},
    {"--* matched no function*", WARNING_UNMATCHED_FUNC},
    {"Process * during the window, which ends there.", WARNING_ENDED_IN_WINDOW},
    {"Of these * ended during the window.", WARNING_ENDED_IN_WINDOW},
    {"These profiles were taken with different clocks, *", WARNING_MIXED_CLOCKS},
    {"Only some of these profiles were taken with *", WARNING_MIXED_OPTIONS},
    {"A process ended unobserved, *", WARNING_UNOBSERVED_ENDING},
    {"Some hook calls could not be patched out *", WARNING_UNPATCHED_HOOKS},
    {"The sections that never ended in process *", WARNING_LOST_SECTIONS},
    {"* left open in process *, and ended with it.", WARNING_OPEN_SECTION},
    {"The phase '* was left open, *", WARNING_OPEN_PHASE},
    {"In all, * phases were left open in process *", WARNING_OPEN_PHASE},
    {"For want of memory or disk space, * of the phases *", WARNING_LOST_PHASES},
    {"Ignored * time* in process *", WARNING_MISUSE},
    {"Used (null) for a null name, *", WARNING_MISUSE},
    {"Cut a name that was too long, *", WARNING_MISUSE},
    {"* is stripped, so only exported functions have names; *", WARNING_MISSING_SYMBOLS},
    {"*, so files and lines are missing; *", WARNING_MISSING_SYMBOLS},
    {"some code belonged to no file, *", WARNING_MISSING_SYMBOLS},
    {"*; its names come from the matching debug file *", WARNING_MISSING_SYMBOLS},
    {"*, so its functions have no names; *", WARNING_MISSING_SYMBOLS},
};

enum warning_kind first_warning_kind(const char *message) {
    for (size_t i = 0; i < G_N_ELEMENTS(messages); i++) {
        if (g_pattern_match_simple(messages[i].pattern, message)) return messages[i].kind;
    }
    return WARNING_UNKNOWN;
}
