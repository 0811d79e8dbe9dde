// Puts into words how a process ended.
#include "report/record/ending.h"

#include <glib.h>
#include <string.h>

bool ending_is_clean(const char *words) {
    return g_strv_contains((const char *[]){"", "exited 0", "was replaced by exec", NULL}, words);
}

bool ending_is_violent(const char *words) {
    static const char *const requests[] = {"was killed by SIGINT", "was killed by SIGTERM",
                                           "was killed by SIGHUP", "was killed by SIGPIPE", NULL};
    return g_str_has_prefix(words, "was killed by ") && !g_strv_contains(requests, words);
}

char *ending_describe(enum record_ending ending, int status, bool live) {
    switch (ending) {
    case RECORD_EXITED:
        return g_strdup_printf("exited %d", status);
    case RECORD_KILLED:
        if (sigabbrev_np(status))
            return g_strconcat("was killed by SIG", sigabbrev_np(status), NULL);
        return g_strdup_printf("was killed by signal %d", status);
    case RECORD_REPLACED:
        return g_strdup("was replaced by exec");
    default:
        return g_strdup(live ? "is still running" : "ended by a signal, _exit or exec");
    }
}
