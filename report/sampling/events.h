// The kernel's perf events for a command that is about to be started, and all its descendants.
#ifndef CALLPROF_EVENTS_H
#define CALLPROF_EVENTS_H

#include <glib.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>

#include "symbolizer/unwind_rules.h"

struct events {
    GArray *rings;       // private
    uint8_t *unwrapped;  // private
    uint64_t period_ns;  // of processor time, between two samples
    uint32_t stack_size;
    bool sees_kernel;  // otherwise, samples that fall in the kernel vanish
};

enum event_kind {
    EVENT_SAMPLE,
    EVENT_MAPPING,  // of code
    EVENT_FORK,     // of a process or a thread
    EVENT_EXEC,
    EVENT_NAME,
    EVENT_EXIT,
    EVENT_RUNS,
    EVENT_BLOCKS,
    EVENT_PREEMPTED,
    EVENT_LOST_SAMPLES,  // `lost` may be 0, when the number is yet to come or is never told
    EVENT_LOST_SWITCHES,
};

// What it points to lasts only for the visit.
struct event {
    enum event_kind kind;
    int32_t pid, tid;
    uint64_t time_ns;  // on CLOCK_MONOTONIC
    union {
        struct event_sample {
            bool in_kernel, has_registers;
            uint64_t registers[UNWIND_REGISTERS];  // as the program last had them
            const uint8_t *stack;                  // from its stack pointer upwards
            size_t stack_size;
        } sample;
        struct event_mapping {
            uint64_t start, size, file_offset, inode;
            const char *path;
        } mapping;
        struct {
            int32_t pid, tid;
        } parent;
        const char *name;
        uint64_t lost;
    };
};

// They begin in each child that the calling thread forks, once that calls exec. On failure NULL,
// and the error names the setting to change. A program with hooks is sampled more often.
struct events *events_open(bool has_hooks, GError **error);
void events_close(struct events *events);

// Visits the events up to `until_ns`, which must have passed, in order of time.
typedef void event_visitor(const struct event *event, void *context);
void events_drain(struct events *events, uint64_t until_ns, event_visitor *visit, void *context);

#endif
