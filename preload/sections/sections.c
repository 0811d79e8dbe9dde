// Begins and ends sections. All of it is under the lock.
#include "preload/sections/sections.h"

#include <stdio.h>
#include <string.h>

#include "preload/lengths/histograms.h"
#include "preload/process/clock.h"
#include "preload/process/record.h"
#include "preload/sections/boundary.h"
#include "preload/sections/totals.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"
#include "preload/tables/thread.h"

// Reused once it has ended, together with its baseline's room.
struct section {
    struct record_section *record;  // NULL when there was no room; it still takes its end
    struct baseline baseline;
    const struct thread *opener;  // NULL for a function's section
    struct section *next;
};

static struct section *open_sections, *spare_sections;  // the newest first
static uint32_t inherited_count;  // open at a fork; the child may call their ends all the same

static struct record_section *add_entry(const char *name, struct baseline *baseline) {
    size_t name_size = strlen(name) + 1;
    struct record_section *entry = record_list_next(&record->sections, sizeof *entry);
    char *name_copy = entry ? record_allocate(name_size) : NULL;
    if (!name_copy || !boundary_update_totals()) return NULL;
    entry->name = memcpy(name_copy, name, name_size);
    baseline_begin(baseline, entry);
    entry->first_length_change = histograms_log_changes();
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

static void end_entry(struct record_section *entry, struct baseline *baseline) {
    entry->end_ns = clock_read_ns(CLOCK_MONOTONIC);
    entry->end_length_change = histograms_log_changes();
    bool whole = boundary_update_totals() && entry->state == RECORD_SECTION_OPEN &&
                 baseline_write_changes(baseline);
    baseline_end(baseline);
    PUBLISH(entry->state, whole ? RECORD_SECTION_ENDED : RECORD_SECTION_LOST);
}

void section_close(struct section *section) {
    LOCK();
    if (section->record) end_entry(section->record, &section->baseline);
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
    boundary_forget();
}
