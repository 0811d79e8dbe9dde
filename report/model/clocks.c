// The table of clocks, and ways to look one up.
#include "report/model/clocks.h"

#include "report/base/figures.h"

const struct clock clocks[] = {
    {.option = "wall",
     .name = "wall",
     .abilities = TIMES_EACH_CALL | SEES_WAITING,
     .in_record = RECORD_CLOCK_COUNTER},
    {.option = "cpu",
     .name = "cpu",
     .description = "Times are CPU time, which leaves out waiting.",
     .abilities = TIMES_EACH_CALL,
     .in_record = RECORD_CLOCK_CPU},
    {.option = "sampled",
     .name = "sampled",
     .abilities = SEES_WAITING,
     .is_sampled = true,
     .in_record = RECORD_CLOCK_SAMPLED},
    {.option = "monotonic",
     .name = "wall",
     .abilities = TIMES_EACH_CALL | SEES_WAITING,
     .in_record = RECORD_CLOCK_MONOTONIC},
    {.option = "fast",
     .name = "fast",
     .abilities = SEES_WAITING,
     .hooks_only_count = true,
     .in_record = RECORD_CLOCK_FAST},
    {0},
};

static const struct clock unknown = {.name = "unknown"};

const struct clock *clock_for_option(const char *option) {
    for (const struct clock *clock = clocks; clock->option; clock++) {
        if (!clock->hooks_only_count && g_ascii_strcasecmp(option, clock->option) == 0)
            return clock;
    }
    return NULL;
}

const struct clock *clock_named(const char *name) {
    for (const struct clock *clock = clocks; clock->option; clock++) {
        if (g_str_equal(name, clock->name)) return clock;
    }
    return &unknown;
}

const struct clock *clock_in_record(enum record_clock in_record) {
    for (const struct clock *clock = clocks; clock->option; clock++) {
        if (clock->in_record == in_record) return clock;
    }
    return &unknown;
}

char *clocks_describe_usual(void) {
    g_autofree char *first = g_strconcat(clocks->option, " (default)", NULL);
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    g_ptr_array_add(options, first);
    for (const struct clock *clock = clocks + 1; clock->option; clock++) {
        if (clock->hooks_only_count) continue;
        if (clock_named(clock->name) == clock) g_ptr_array_add(options, (char *)clock->option);
    }
    return figure_choices(options);
}

char *clocks_describe_all(void) {
    g_autoptr(GPtrArray) options = g_ptr_array_new();
    for (const struct clock *clock = clocks; clock->option; clock++) {
        if (!clock->hooks_only_count) g_ptr_array_add(options, (char *)clock->option);
    }
    return figure_choices(options);
}
