// Keeps the sampler off the processors that the program is running on.
#include "report/launch/placement.h"

#include <glib.h>

// In /proc/PID/stat, counted from the field after the name.
enum { STATE_FIELD = 0, PROCESSOR_FIELD = 36 };

void placement_start(struct placement *placement) {
    CPU_ZERO(&placement->allowed);
    CPU_ZERO(&placement->busy);
    sched_getaffinity(0, sizeof placement->allowed, &placement->allowed);
}

void placement_avoid(struct placement *placement, pid_t pid, pid_t tid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/stat", pid, tid);
    g_autofree char *text = NULL;
    const char *name_end =
        g_file_get_contents(path, &text, NULL, NULL) ? g_strrstr(text, ") ") : NULL;
    if (!name_end) return;
    g_auto(GStrv) fields = g_strsplit(name_end + strlen(") "), " ", 0);
    if (g_strv_length(fields) <= PROCESSOR_FIELD || !g_str_equal(fields[STATE_FIELD], "R")) return;
    CPU_SET(g_ascii_strtoull(fields[PROCESSOR_FIELD], NULL, 10), &placement->busy);
}

bool placement_apply(struct placement *placement) {
    cpu_set_t idle;
    CPU_AND(&placement->busy, &placement->busy, &placement->allowed);
    CPU_XOR(&idle, &placement->allowed, &placement->busy);
    sched_setaffinity(0, sizeof idle, CPU_COUNT(&idle) ? &idle : &placement->allowed);
    CPU_ZERO(&placement->busy);
    return CPU_COUNT(&idle) > 0;
}
