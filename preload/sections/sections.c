// Begins and ends sections. All of it is under the lock.
#include "preload/sections/sections.h"

#include <stdio.h>
#include <string.h>

#include "preload/process/clock.h"
#include "preload/process/record.h"
#include "preload/sections/totals.h"
#include "preload/shared/tally_sums.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"
#include "preload/tables/thread.h"

struct totals_buffer {
    struct record_thread_edge *rows;
    uint32_t capacity;
};

// Reused once it has ended, together with its buffer.
struct section {
    struct record_section *record;  // NULL when there was no room; it still takes its end
    struct totals_buffer baseline;  // in the record, so that a section left open can be read too
    const struct thread *opener;    // NULL for a function's section
    struct section *next;
};

static struct section *open_sections, *spare_sections;  // the newest first
static struct totals_buffer latest;
static uint32_t inherited_count;  // open at a fork; the child may call their ends all the same

static bool take_totals(struct totals_buffer *buffer, void *(*allocate)(size_t)) {
    uint32_t needed = record->edges.count;
    if (needed > buffer->capacity) {
        struct record_thread_edge *rows = allocate(sizeof *rows * needed * 2);
        if (!rows) return false;
        *buffer = (struct totals_buffer){rows, needed * 2};
    }
    totals_take(buffer->rows);
    return true;
}

static struct record_section *add_entry(const char *name, struct totals_buffer *baseline) {
    size_t name_size = strlen(name) + 1;
    struct record_section *entry = record_list_next(&record->sections, sizeof *entry);
    char *name_copy = entry ? record_allocate(name_size) : NULL;
    if (!name_copy || !take_totals(baseline, record_allocate)) return NULL;
    entry->name = memcpy(name_copy, name, name_size);
    entry->baseline = (struct record_rows){baseline->rows, record->edges.count};
    entry->start_ns = clock_read_ns(CLOCK_MONOTONIC);
    record_list_commit(&record->sections);
    return entry;
}

struct section *section_open(const char *name) {
    LOCK();
    struct section *section = spare_sections ? spare_sections : memory_allocate(sizeof *section);
    if (!section) return NULL;
    spare_sections = section->next;
    section->record = add_entry(name, &section->baseline);
    section->opener = NULL;
    section->next = open_sections;
    open_sections = section;
    return section;
}

// Leaves in `latest` the rows that have changed since the baseline, and returns how many.
static uint32_t keep_changes(struct record_rows baseline) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < record->edges.count; i++) {
        struct record_thread_edge *row = &latest.rows[i];
        if (record_edge_subtract(row, i < baseline.count ? &baseline.rows[i] : NULL)) {
            latest.rows[count++] = *row;
        }
    }
    return count;
}

static void end_entry(struct record_section *entry) {
    entry->end_ns = clock_read_ns(CLOCK_MONOTONIC);
    bool taken = take_totals(&latest, memory_allocate);
    uint32_t count = taken ? keep_changes(entry->baseline) : 0;
    struct record_thread_edge *rows = count ? record_allocate(count * sizeof *rows) : NULL;
    for (uint32_t i = 0; rows && i < count; i++) rows[i] = latest.rows[i];
    entry->changes = (struct record_rows){rows, rows ? count : 0};
    bool whole = taken && (rows || count == 0);
    PUBLISH(entry->state, whole ? RECORD_SECTION_ENDED : RECORD_SECTION_LOST);
}

void section_close(struct section *section) {
    LOCK();
    if (section->record) end_entry(section->record);
    struct section **place = &open_sections;
    while (*place != section) place = &(*place)->next;
    *place = section->next;
    section->next = spare_sections;
    spare_sections = section;
}

// Threads that each run their own episodes end their own; any thread may end another's otherwise.
static struct section *section_to_end(void) {
    struct section *others = NULL;
    for (struct section *section = open_sections; section; section = section->next) {
        if (section->opener == &thread) return section;
        if (section->opener && !others) others = section;
    }
    return others;
}

void callprof_section_vbegin(const char *format, va_list arguments) {
    if (!LOAD(process.constructed) || guard_depth) return;
    char name[RECORD_NAME_SIZE] = "(null)";
    int saved_errno = errno;
    int length = format ? vsnprintf(name, sizeof name, format, arguments) : 0;
    errno = saved_errno;

    GUARD();
    if (!thread_make_ready()) return;
    if (!format) COUNT(record->misuses[RECORD_MISUSE_NULL_NAME]);
    if (length >= RECORD_NAME_SIZE) COUNT(record->misuses[RECORD_MISUSE_LONG_NAME]);
    LOCK();
    struct section *section = section_open(name);
    if (section) section->opener = &thread;
}

EXPORT void callprof_section_begin(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    callprof_section_vbegin(format, arguments);
    va_end(arguments);
}

EXPORT void callprof_section_end(void) {
    if (!LOAD(process.constructed) || guard_depth) return;
    GUARD();
    if (!thread_make_ready()) return;
    LOCK();
    struct section *section = section_to_end();
    if (section) {
        section_close(section);
    } else if (inherited_count) {
        inherited_count--;
    } else {
        COUNT(record->misuses[RECORD_MISUSE_SECTION_END]);
    }
}

void sections_forget(void) {
    for (const struct section *section = open_sections; section; section = section->next) {
        inherited_count += section->opener != NULL;
    }
    open_sections = spare_sections = NULL;
    latest.capacity = 0;
}
