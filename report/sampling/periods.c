// Keeps the recent sections and disabled periods of one process in order of their ends.
#include "report/sampling/periods.h"

#include "report/model/profile.h"
#include "report/record/timebase.h"

struct periods {
    struct list_reader sections;
    GArray *open, *ended;  // struct section_period
    GArray *disabled;      // struct period
    uint64_t switches_read;
    bool missed_switches;
};

struct periods *periods_new(void) {
    struct periods periods = {
        .open = g_array_new(FALSE, FALSE, sizeof(struct section_period)),
        .ended = g_array_new(FALSE, FALSE, sizeof(struct section_period)),
        .disabled = g_array_new(FALSE, FALSE, sizeof(struct period)),
    };
    return g_memdup2(&periods, sizeof periods);
}

void periods_free(struct periods *periods) {
    g_array_unref(periods->open);
    g_array_unref(periods->ended);
    g_array_unref(periods->disabled);
    g_free(periods);
}

// The elements of `list` begin with a struct period.
static struct period *period_at(GArray *list, guint index) {
    return (struct period *)(list->data + (size_t)index * g_array_get_element_size(list));
}

static guint count_ended_by(GArray *list, uint64_t time_ns) {
    guint low = 0;
    for (guint high = list->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (period_at(list, middle)->to_ns <= time_ns) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint64_t own_time(const struct record_header *header, uint64_t stated_ns) {
    return record_moment_from(header, (struct record_moment){.ns = stated_ns}).ns;
}

static void read_sections(struct periods *periods, struct record_file *file) {
    const struct record_header *header = file->header;
    for (const struct record_section *entry;
         (entry = list_reader_next(&periods->sections, file, &header->sections, sizeof *entry));) {
        struct section_period section = {{own_time(header, entry->start_ns), UINT64_MAX},
                                         timebase_span_ns(header->start.ns, entry->start_ns),
                                         entry};
        g_array_append_val(periods->open, section);
    }
    guint still_open = 0;
    for (guint i = 0; i < periods->open->len; i++) {
        struct section_period section = g_array_index(periods->open, struct section_period, i);
        if (__atomic_load_n(&section.entry->state, __ATOMIC_ACQUIRE) == RECORD_SECTION_OPEN) {
            g_array_index(periods->open, struct section_period, still_open++) = section;
            continue;
        }
        section.period.to_ns = own_time(header, section.entry->end_ns);
        g_array_insert_val(periods->ended, count_ended_by(periods->ended, section.period.to_ns),
                           section);
    }
    g_array_set_size(periods->open, still_open);
}

static void note_switch(struct periods *periods, bool disables, uint64_t time_ns) {
    GArray *disabled = periods->disabled;
    struct period *last = disabled->len ? period_at(disabled, disabled->len - 1) : NULL;
    bool is_disabled = last && last->to_ns == UINT64_MAX;
    if (is_disabled && !disables) last->to_ns = MAX(time_ns, last->from_ns);
    if (is_disabled || !disables) return;
    struct period period = {last ? MAX(time_ns, last->to_ns) : time_ns, UINT64_MAX};
    g_array_append_val(disabled, period);
}

static void read_switches(struct periods *periods, struct record_file *file) {
    const struct record_header *header = file->header;
    const void *address = __atomic_load_n(&header->switches, __ATOMIC_ACQUIRE);
    const struct record_switches *switches =
        address ? record_file_at(file, address, sizeof *switches) : NULL;
    if (!switches) return;
    uint64_t count = __atomic_load_n(&switches->count, __ATOMIC_ACQUIRE);
    uint64_t oldest = count - MIN(count, RECORD_SWITCHES_KEPT);
    periods->missed_switches |= periods->switches_read < oldest;
    for (uint64_t number = MAX(periods->switches_read, oldest); number < count; number++) {
        uint64_t stated_ns = 0;
        if (!record_switch_time(switches, number, &stated_ns)) {
            periods->missed_switches = true;
            continue;
        }
        bool began_disabled = number == 0 && stated_ns <= header->start.ns;
        note_switch(periods, number % 2 == 0, began_disabled ? 0 : own_time(header, stated_ns));
    }
    periods->switches_read = count;
}

void periods_read(struct periods *periods, struct record_file *file, uint64_t forget_ns) {
    g_array_remove_range(periods->ended, 0, count_ended_by(periods->ended, forget_ns));
    g_array_remove_range(periods->disabled, 0, count_ended_by(periods->disabled, forget_ns));
    read_sections(periods, file);
    read_switches(periods, file);
}

bool periods_missed_switches(const struct periods *periods) {
    return periods->missed_switches;
}

uint64_t periods_disabled_ns(const struct periods *periods, struct period within) {
    if (!periods) return 0;
    uint64_t sum_ns = 0;
    GArray *disabled = periods->disabled;
    for (guint i = count_ended_by(disabled, within.from_ns); i < disabled->len; i++) {
        const struct period *period = period_at(disabled, i);
        if (period->from_ns >= within.to_ns) break;
        sum_ns += MIN(period->to_ns, within.to_ns) - MAX(period->from_ns, within.from_ns);
    }
    return sum_ns;
}

void periods_each_section(const struct periods *periods, struct period overlapping,
                          section_visitor *visit, void *context) {
    if (!periods) return;
    GArray *const lists[] = {periods->open, periods->ended};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = count_ended_by(lists[list], overlapping.from_ns); i < lists[list]->len;
             i++) {
            const struct section_period *section =
                &g_array_index(lists[list], struct section_period, i);
            if (section->period.from_ns < overlapping.to_ns) visit(section, context);
        }
    }
}
