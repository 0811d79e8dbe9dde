// Keeps the histograms. One for each thread and function would take too much memory, and one for
// each function would make threads fight over it, so a thread has its own only where it is busy.
#include "preload/lengths/histograms.h"

#include "preload/process/record.h"

enum { ADDS_BEFORE_OWN = 4096, MOST_OWN_HISTOGRAMS = 4096 };

static uint32_t own_count;
static struct record_histogram *first_changed;

static bool deserves_own(const struct thread_function *callee) {
    return callee->histogram_adds == ADDS_BEFORE_OWN;
}

bool histogram_try_add(struct thread_function *callee, uint32_t bucket, uint64_t amount) {
    struct record_histogram *histogram = LOAD(callee->histogram);
    if (!histogram) histogram = ACQUIRE(callee->function->histogram);
    if (!histogram || !LOAD(histogram->has_changed) || deserves_own(callee)) return false;
    struct record_octave *octave = ACQUIRE(histogram->octaves[bucket / LENGTH_STEPS]);
    if (!octave) return false;
    uint64_t *count = &octave->counts[bucket % LENGTH_STEPS];
    if (histogram == callee->histogram) {
        processor_add(count, amount);
    } else {
        __atomic_fetch_add(count, amount, __ATOMIC_RELAXED);
        callee->histogram_adds++;
    }
    return true;
}

static struct record_histogram *add_histogram(const struct function *function) {
    struct record_histogram *histogram = record_list_next(&record->histograms, sizeof *histogram);
    if (!histogram) return NULL;
    histogram->function = function->id;
    record_list_commit(&record->histograms);
    return histogram;
}

static struct record_histogram *resolve_histogram(struct thread_function *callee) {
    struct function *function = callee->function;
    if (deserves_own(callee) && own_count < MOST_OWN_HISTOGRAMS) {
        own_count++;
        callee->histogram = add_histogram(function);
    }
    callee->histogram_adds++;
    if (callee->histogram) return callee->histogram;
    if (!function->histogram) PUBLISH(function->histogram, add_histogram(function));
    return function->histogram;
}

void histogram_add(struct thread_function *callee, uint32_t bucket, uint64_t amount) {
    struct record_histogram *histogram = resolve_histogram(callee);
    if (!histogram) return;
    struct record_octave **octave = &histogram->octaves[bucket / LENGTH_STEPS];
    if (!*octave) PUBLISH(*octave, record_allocate(sizeof **octave));
    if (!*octave) return;
    __atomic_fetch_add(&(*octave)->counts[bucket % LENGTH_STEPS], amount, __ATOMIC_RELAXED);
    if (histogram->has_changed) return;
    histogram->next_changed = first_changed;
    first_changed = histogram;
    STORE(histogram->has_changed, true);
}

static void log_octave(uint32_t function, uint32_t first_bucket, struct record_octave *octave) {
    for (uint32_t step = 0; step < LENGTH_STEPS; step++) {
        uint64_t count = LOAD(octave->counts[step]);
        if (count == octave->logged[step]) continue;
        struct record_length_change *change =
            record_list_next(&record->length_changes, sizeof *change);
        if (!change) return;
        *change = (struct record_length_change){function, first_bucket + step,
                                                count - octave->logged[step]};
        octave->logged[step] = count;
        record_list_commit(&record->length_changes);
    }
}

// A call that ends on another thread at this very moment may be logged with its function's next.
uint32_t histograms_log_changes(void) {
    for (; first_changed; first_changed = first_changed->next_changed) {
        STORE(first_changed->has_changed, false);
        for (uint32_t i = 0; i < RECORD_OCTAVES; i++) {
            struct record_octave *octave = first_changed->octaves[i];
            if (octave) log_octave(first_changed->function, i * LENGTH_STEPS, octave);
        }
    }
    return record->length_changes.count;
}

void histograms_forget(void) {
    own_count = 0;
    first_changed = NULL;
}
