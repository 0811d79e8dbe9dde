// The one table of clocks: what --clock takes, what a profile calls each, and what each can
// measure.
#ifndef CALLPROF_CLOCKS_H
#define CALLPROF_CLOCKS_H

#include <stdbool.h>

#include "preload/shared/record_layout.h"

// The clock of a profile whose parts were taken with unlike ones.
#define MIXED_CLOCKS "mixed"

// What a measure can need of a clock.
enum clock_ability {
    TIMES_EACH_CALL = 1 << 0,  // the length of a single call means something
    SEES_WAITING = 1 << 1,     // it runs on while a thread waits
};

struct clock {
    const char *option;       // for --clock and CALLPROF_CLOCK
    const char *name;         // in a profile. Clocks whose times are comparable share one.
    const char *description;  // a sentence for reports; NULL where times need no explaining
    unsigned abilities;       // enum clock_ability
    bool is_sampled;          // its times rest on samples, which the sampler takes
    bool hooks_only_count;    // --fast chooses it, and --clock cannot; the kernel takes samples
    enum record_clock in_record;
};

// Up to one without an option. The first is the default.
extern const struct clock clocks[];

// In any letter case; NULL if --clock has no such value.
const struct clock *clock_for_option(const char *option);

// Neither is ever NULL. Mixed clocks, or one of a later release, give a clock that can do nothing.
const struct clock *clock_named(const char *name);
const struct clock *clock_in_record(enum record_clock in_record);

// `wall (default), cpu or sampled` for --help, and every option for an error. The caller frees
// them.
char *clocks_describe_usual(void);
char *clocks_describe_all(void);

#endif
