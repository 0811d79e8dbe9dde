// Merges the processors' records by time, and decodes them. perf_event_open(2) has the layouts.
#include "report/sampling/ring.h"

#include <asm/perf_regs.h>

// Where a record that is no sample ends, and where a sample begins.
struct stamp {
    int32_t pid, tid;
    uint64_t time_ns;
};

struct mapping_record {
    int32_t pid, tid;
    uint64_t start, size, file_offset;
    uint32_t major, minor;
    uint64_t inode, generation;
    uint32_t protection, flags;
    char path[];
};

struct task_record {
    int32_t pid, parent_pid, tid, parent_tid;
};

struct name_record {
    int32_t pid, tid;
    char name[];
};

#if defined(__x86_64__)
// The DWARF numbers of a sample's registers, in its order.
static const uint8_t dwarf_numbers[UNWIND_REGISTERS] = {0, 3, 2,  1,  4,  5,  6,  7, 16,
                                                        8, 9, 10, 11, 12, 13, 14, 15};
#define DWARF_NUMBER(place) dwarf_numbers[place]

uint64_t ring_register_mask(void) {
    return ((UINT64_C(2) << PERF_REG_X86_IP) - 1) | UINT64_C(0xff) << PERF_REG_X86_R8;
}
#else
#define DWARF_NUMBER(place) (place)

uint64_t ring_register_mask(void) {
    return (UINT64_C(1) << UNWIND_REGISTERS) - 1;
}
#endif

static void decode_sample(const struct perf_event_header *header, struct event_sample *sample) {
    const uint64_t *word = (const uint64_t *)((const struct stamp *)(header + 1) + 1);
    sample->in_kernel = (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
    sample->has_registers = *word++ != PERF_SAMPLE_REGS_ABI_NONE;
    for (int i = 0; sample->has_registers && i < UNWIND_REGISTERS; i++) {
        sample->registers[DWARF_NUMBER(i)] = *word++;
    }
    // The room for the stack is followed by how much of it was filled.
    uint64_t room = *word++;
    sample->stack = (const uint8_t *)word;
    sample->stack_size = room ? MIN(room, word[room / sizeof *word]) : 0;
}

// `event` has its stamp. False for a record that says nothing of use.
static bool decode(const struct ring *ring, const struct perf_event_header *header,
                   struct event *event) {
    const void *body = header + 1;
    const struct mapping_record *mapping = body;
    const struct task_record *task = body;
    const struct name_record *name = body;
    switch (header->type) {
    case PERF_RECORD_SAMPLE:
        event->kind = EVENT_SAMPLE;
        decode_sample(header, &event->sample);
        return true;
    case PERF_RECORD_MMAP2:
        event->kind = EVENT_MAPPING;
        event->mapping = (struct event_mapping){mapping->start, mapping->size, mapping->file_offset,
                                                mapping->inode, mapping->path};
        return true;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        event->kind = header->type == PERF_RECORD_FORK ? EVENT_FORK : EVENT_EXIT;
        event->pid = task->pid;
        event->tid = task->tid;
        event->parent.pid = task->parent_pid;
        event->parent.tid = task->parent_tid;
        return true;
    case PERF_RECORD_COMM:
        event->kind = header->misc & PERF_RECORD_MISC_COMM_EXEC ? EVENT_EXEC : EVENT_NAME;
        event->pid = name->pid;
        event->tid = name->tid;
        event->name = name->name;
        return true;
    case PERF_RECORD_SWITCH:
        event->kind = header->misc & PERF_RECORD_MISC_SWITCH_OUT ? EVENT_BLOCKS : EVENT_RUNS;
        if (header->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) event->kind = EVENT_PREEMPTED;
        return true;
    case PERF_RECORD_LOST:
        event->kind = ring->of_switches ? EVENT_LOST_SWITCHES : EVENT_LOST_SAMPLES;
        event->lost = ((const uint64_t *)body)[1];
        return true;
    case PERF_RECORD_THROTTLE:  // the rest of this tick's samples are not taken
    case PERF_RECORD_UNTHROTTLE:
        event->kind = EVENT_LOST_SAMPLES;
        event->lost = header->type == PERF_RECORD_THROTTLE;
        return true;
    default:
        return false;
    }
}

// Records are made of whole words, so no word is split where the buffer wraps.
static const void *word_at(const struct ring *ring, uint64_t position) {
    return ring->bytes + (position & (ring->size - 1));
}

static uint64_t stamp_position(const struct ring *ring) {
    uint64_t tail = ring->control->data_tail;
    const struct perf_event_header *header = word_at(ring, tail);
    return tail + (header->type == PERF_RECORD_SAMPLE ? sizeof *header
                                                      : header->size - sizeof(struct stamp));
}

static bool has_record(struct ring *ring, uint64_t until_ns) {
    if (ring->control->data_tail == ring->head) return false;
    uint64_t position = stamp_position(ring) + offsetof(struct stamp, time_ns);
    ring->next_ns = *(const uint64_t *)word_at(ring, position);
    return ring->next_ns <= until_ns;
}

// Whether the kernel has written so far beyond `tail` that another record may not have fitted.
static bool is_full_from(const struct ring *ring, const struct events *events, uint64_t tail) {
    enum { LARGEST_BUT_STACK = 512 };
    size_t largest = LARGEST_BUT_STACK + (ring->of_switches ? 0 : events->stack_size);
    return __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE) - tail + largest >
           ring->size;
}

static void take_record(struct ring *ring, const struct events *events, event_visitor *visit,
                        void *context) {
    uint8_t *unwrapped = events->unwrapped;
    uint64_t tail = ring->control->data_tail;
    const struct perf_event_header *header = word_at(ring, tail);
    size_t size = header->size;
    size_t before_end = ring->size - (tail & (ring->size - 1));
    if (size > before_end) {
        memcpy(unwrapped, header, before_end);
        memcpy(unwrapped + before_end, ring->bytes, size - before_end);
        header = (const struct perf_event_header *)unwrapped;
    }
    const int32_t *ids = word_at(ring, stamp_position(ring));
    struct event event = {.pid = ids[0], .tid = ids[1], .time_ns = ring->next_ns};
    if (decode(ring, header, &event)) visit(&event, context);
    __atomic_store_n(&ring->control->data_tail, tail + size, __ATOMIC_RELEASE);
    // The reader may have been held up for long since it began, and has now freed some room.
    ring->was_full |= is_full_from(ring, events, tail);
}

// The kernel only tells of a loss with the next record that fits, which may be long in coming.
static void tell_if_full(struct ring *ring, const struct events *events, uint64_t now_ns,
                         event_visitor *visit, void *context) {
    if (!ring->was_full && !is_full_from(ring, events, ring->control->data_tail)) return;
    ring->was_full = false;
    enum event_kind kind = ring->of_switches ? EVENT_LOST_SWITCHES : EVENT_LOST_SAMPLES;
    visit(&(struct event){.kind = kind, .time_ns = now_ns}, context);
}

// What led to a record on another processor, as a mapping leads to a sample in it, was written
// before that record's time. So it is visible here whenever that time has passed.
void rings_drain(struct ring *rings, size_t count, const struct events *events, uint64_t until_ns,
                 event_visitor *visit, void *context) {
    g_autofree struct ring **waiting = g_new(struct ring *, count);
    size_t left = 0;
    for (struct ring *ring = rings; ring < rings + count; ring++) {
        ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
        tell_if_full(ring, events, until_ns, visit, context);
        if (has_record(ring, until_ns)) waiting[left++] = ring;
    }
    while (left > 0) {
        size_t first = 0;
        for (size_t i = 1; i < left; i++) {
            if (waiting[i]->next_ns < waiting[first]->next_ns) first = i;
        }
        take_record(waiting[first], events, visit, context);
        if (!has_record(waiting[first], until_ns)) waiting[first] = waiting[--left];
    }
}
