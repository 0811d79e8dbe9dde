// Reads the circular buffers in which the kernel leaves perf records.
#ifndef CALLPROF_RING_H
#define CALLPROF_RING_H

#include "report/sampling/events.h"

struct ring {
    int descriptor;
    struct perf_event_mmap_page *control;
    const uint8_t *bytes;
    size_t size;  // a power of two
    bool of_switches;
    bool was_full;     // during the last draining
    uint64_t head;     // how far the kernel had written when draining began
    uint64_t next_ns;  // the time of the first unread record
};

// The registers that a sample must hold.
uint64_t ring_register_mask(void);

// As events_drain.
void rings_drain(struct ring *rings, size_t count, const struct events *events, uint64_t until_ns,
                 event_visitor *visit, void *context);

#endif
