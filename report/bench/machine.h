// Describes the machine that times were taken on, as they hold for no other.
#ifndef CALLPROF_MACHINE_H
#define CALLPROF_MACHINE_H

enum machine_fact {
    MACHINE_HOST,
    MACHINE_ARCHITECTURE,
    MACHINE_PROCESSOR,
    MACHINE_CPUS,
    MACHINE_FACTS
};

// `host`, `architecture`, ...
extern const char *const machine_fact_names[MACHINE_FACTS];

struct machine {
    char *facts[MACHINE_FACTS];  // valid UTF-8
};

struct machine machine_this(void);
void machine_clear(struct machine *machine);

// As `host a, here b; cpus 4, here 2`, or NULL when nothing differs. The caller frees it.
char *machine_differences(const struct machine *other, const struct machine *here);

#endif
