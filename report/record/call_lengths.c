// Turns histograms into the model's lengths. The hooks count only the long calls, so the short ones
// are what is left of a function's tallies.
#include "report/record/call_lengths.h"

#include "preload/shared/processor.h"
#include "report/model/lengths.h"
#include "report/record/snapshot.h"

// Keeps a damaged record's counts from overflowing once they are summed.
#define COUNT_LIMIT (INT64_C(1) << 48)

// The sum of a part of the log.
struct stretch {
    guint first, end;
    GArray *changes;
};

// Each array holds struct record_length_change. A count can be negative once it is subtracted.
struct length_counts {
    GArray *all;
    GArray *log, *unlogged;
    struct stretch *latest;  // the last that a section asked for
    GArray *functions;       // struct record_function
    bool is_window;
};

struct copier {
    struct record_file *file;
    struct length_counts *counts;
};

static void append_change(GArray *changes, uint32_t function, uint32_t bucket, uint64_t count) {
    struct record_length_change change = {function, bucket, count};
    if (count) g_array_append_val(changes, change);
}

static void copy_histogram(void *item, uint64_t address, void *context) {
    (void)address;
    const struct record_histogram *histogram = item;
    const struct copier *copier = context;
    for (uint32_t i = 0; i < RECORD_OCTAVES; i++) {
        const struct record_octave *octave = ACQUIRE(histogram->octaves[i]);
        if (octave) octave = record_file_take(copier->file, octave, sizeof *octave);
        for (uint32_t step = 0; octave && step < LENGTH_STEPS; step++) {
            uint64_t logged = LOAD(octave->logged[step]), count = LOAD(octave->counts[step]);
            uint32_t bucket = i * LENGTH_STEPS + step;
            append_change(copier->counts->all, histogram->function, bucket, count);
            append_change(copier->counts->unlogged, histogram->function, bucket, count - logged);
        }
    }
}

static void add_open_calls(GArray *changes, const GArray *open_calls) {
    for (guint i = 0; i < open_calls->len; i++) {
        const struct open_call *open = &g_array_index(open_calls, struct open_call, i);
        if (!open->is_primitive) continue;
        append_change(changes, open->call.function, LENGTH_UNENDED_CALLS,
                      !open->call.parts.reopened);
        append_change(changes, open->call.function, LENGTH_UNENDED_TICKS, open->call.ticks);
    }
}

struct length_counts *length_counts_take(struct record_file *file, const GArray *snapshots) {
    const struct record_header *header = file->header;
    const size_t size = sizeof(struct record_length_change);
    struct length_counts *counts = g_new0(struct length_counts, 1);
    counts->all = g_array_new(FALSE, FALSE, size);
    counts->unlogged = g_array_new(FALSE, FALSE, size);
    counts->latest = g_new0(struct stretch, 1);
    counts->latest->changes = g_array_new(FALSE, FALSE, size);
    counts->log = record_file_copy(file, &header->length_changes, size, NULL);
    record_file_visit(file, &header->histograms, sizeof(struct record_histogram), copy_histogram,
                      &(struct copier){file, counts});
    counts->functions =
        record_file_copy(file, &header->functions, sizeof(struct record_function), NULL);
    for (guint i = 0; i < snapshots->len; i++) {
        add_open_calls(counts->all, g_array_index(snapshots, struct snapshot, i).open_calls);
    }
    return counts;
}

void length_counts_subtract(struct length_counts *counts, const struct length_counts *earlier) {
    counts->is_window = true;
    for (guint i = 0; i < earlier->all->len; i++) {
        const struct record_length_change *change =
            &g_array_index(earlier->all, struct record_length_change, i);
        append_change(counts->all, change->function, change->bucket, -change->count);
    }
}

void length_counts_free(struct length_counts *counts) {
    g_array_unref(counts->all);
    g_array_unref(counts->log);
    g_array_unref(counts->unlogged);
    g_array_unref(counts->latest->changes);
    g_free(counts->latest);
    g_array_unref(counts->functions);
    g_free(counts);
}

// One function's figures, as they are gathered. The first two end up as those of its short calls.
struct sums {
    uint64_t calls, ns;
    uint64_t other_ticks;
    uint64_t longest_ns;
    GArray *buckets;  // struct bucket_count, by rising bucket
};

static void sums_free(void *sums) {
    g_array_unref(((struct sums *)sums)->buckets);
    g_free(sums);
}

static struct sums *sums_of(GHashTable *all, uint32_t function) {
    struct sums *sums = g_hash_table_lookup(all, GUINT_TO_POINTER(function));
    if (sums) return sums;
    sums = g_new0(struct sums, 1);
    sums->buckets = g_array_new(FALSE, FALSE, sizeof(struct bucket_count));
    g_hash_table_insert(all, GUINT_TO_POINTER(function), sums);
    return sums;
}

static void add_edges(GHashTable *all, const GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        struct sums *sums = sums_of(all, edge->callee);
        sums->calls += edge->primitive_calls;
        sums->ns += edge->primitive_ns;
    }
}

static int compare_changes(const void *left, const void *right) {
    const struct record_length_change *one = left, *other = right;
    return one->function != other->function ? COMPARE(one->function, other->function)
                                            : COMPARE(one->bucket, other->bucket);
}

static void add_change(struct sums *sums, uint32_t bucket, uint64_t count) {
    if (bucket == LENGTH_BUCKETED_TICKS || bucket == LENGTH_UNENDED_TICKS) {
        sums->other_ticks += count;
        return;
    }
    sums->calls -= count;
    if (bucket >= LENGTH_BUCKETS || (int64_t)count <= 0) return;
    struct bucket_count counted = {bucket, MIN(count, COUNT_LIMIT)};
    g_array_append_val(sums->buckets, counted);
}

// Leaves one change for each function and bucket, in their order, and none that comes to 0.
static void combine_changes(GArray *changes) {
    g_array_sort(changes, compare_changes);
    struct record_length_change *all = (void *)changes->data;
    guint kept = 0;
    for (guint i = 0; i < changes->len; i++) {
        if (i + 1 < changes->len && compare_changes(&all[i], &all[i + 1]) == 0) {
            all[i + 1].count += all[i].count;
        } else if (all[i].count) {
            all[kept++] = all[i];
        }
    }
    g_array_set_size(changes, kept);
}

// Rewrites `changes`.
static void add_changes(GHashTable *all, GArray *changes, struct catalog *catalog) {
    struct record_length_change *first = (void *)changes->data;
    for (guint i = 0; i < changes->len; i++) {
        first[i].function = catalog_function(catalog, first[i].function);
    }
    combine_changes(changes);
    for (guint i = 0; i < changes->len; i++) {
        const struct record_length_change *change =
            &g_array_index(changes, struct record_length_change, i);
        if (change->function == NO_FUNCTION) continue;
        add_change(sums_of(all, change->function), change->bucket, change->count);
    }
}

// Calls that begin or end during a reading can leave the differences a little out of range.
static struct lengths finish(uint32_t function, const struct sums *sums,
                             const struct timebase *timebase) {
    double short_ns =
        (double)sums->ns - (double)(int64_t)sums->other_ticks * timebase_ns_per_tick(timebase);
    uint64_t short_calls = CLAMP((int64_t)sums->calls, 0, COUNT_LIMIT);
    double most_ns = (double)short_calls * (double)MIN(sums->longest_ns, LENGTH_SHORT_NS);
    return (struct lengths){
        .function = function,
        .short_calls = short_calls,
        .short_ns = (uint64_t)CLAMP(short_ns + 0.5, 0, most_ns),
        .longest_ns = sums->longest_ns,
        .bucket_count = sums->buckets->len,
        .buckets = (const struct bucket_count *)sums->buckets->data,
    };
}

// The longest of the whole run may have been at another time.
static void make_longest_a_bound(struct lengths *lengths) {
    uint32_t last = lengths->bucket_count;
    uint64_t bound_ns =
        last ? length_bucket_start(lengths->buckets[last - 1].bucket + 1) : LENGTH_SHORT_NS;
    lengths->longest_ns = MIN(lengths->longest_ns, bound_ns);
    lengths->longest_is_bound = true;
}

static void add_longest(GHashTable *all, const GArray *functions, struct catalog *catalog,
                        const struct timebase *timebase) {
    for (guint i = 0; i < functions->len; i++) {
        uint64_t ticks = g_array_index(functions, struct record_function, i).longest_ticks;
        uint32_t function = ticks ? catalog_function(catalog, i + 1) : NO_FUNCTION;
        if (function == NO_FUNCTION) continue;
        struct sums *sums = sums_of(all, function);
        sums->longest_ns = MAX(sums->longest_ns, timebase_ns(timebase, ticks));
    }
}

void call_lengths_of_process(const struct length_counts *counts, struct catalog *catalog,
                             const struct timebase *timebase, struct profile *profile) {
    uint32_t last = profile->processes->len - 1;
    struct process *process = &g_array_index(profile->processes, struct process, last);
    g_autoptr(GHashTable) all = g_hash_table_new_full(NULL, NULL, NULL, sums_free);
    for (guint i = profile->threads->len; i-- > 0 && profile_thread(profile, i)->process == last;) {
        add_edges(all, profile_thread(profile, i)->edges);
    }
    g_autoptr(GArray) changes = g_array_copy(counts->all);
    add_changes(all, changes, catalog);
    add_longest(all, counts->functions, catalog, timebase);
    GHashTableIter each;
    g_hash_table_iter_init(&each, all);
    for (void *function, *sums; g_hash_table_iter_next(&each, &function, &sums);) {
        struct lengths lengths = finish(GPOINTER_TO_UINT(function), sums, timebase);
        if (counts->is_window) make_longest_a_bound(&lengths);
        lengths_array_add(process->lengths, &lengths);
    }
    lengths_array_combine(process->lengths);
    process->has_lengths = true;
}

// Appends the log from `from` to `to`. If that is backwards, it takes those changes away.
static void append_log(GArray *changes, const GArray *log, guint from, guint to) {
    for (guint i = MIN(from, to); i < MAX(from, to); i++) {
        const struct record_length_change *change =
            &g_array_index(log, struct record_length_change, i);
        append_change(changes, change->function, change->bucket,
                      from < to ? change->count : -change->count);
    }
}

// Nested sections share most of their stretches, so summing each afresh would take quadratic time.
static void move_stretch(struct stretch *stretch, const GArray *log, guint first, guint end) {
    int64_t distance = ABS((int64_t)first - stretch->first) + ABS((int64_t)end - stretch->end);
    if (distance > end - first) {
        g_array_set_size(stretch->changes, 0);
        stretch->first = stretch->end = first;
    }
    append_log(stretch->changes, log, first, stretch->first);
    append_log(stretch->changes, log, stretch->end, end);
    combine_changes(stretch->changes);
    stretch->first = first;
    stretch->end = end;
}

static GArray *changes_in(const struct length_counts *counts, const struct record_section *entry) {
    bool is_open = entry->state == RECORD_SECTION_OPEN;
    guint end = is_open ? counts->log->len : MIN(entry->end_length_change, counts->log->len);
    move_stretch(counts->latest, counts->log, MIN(entry->first_length_change, end), end);
    GArray *changes = g_array_copy(counts->latest->changes);
    if (is_open) g_array_append_vals(changes, counts->unlogged->data, counts->unlogged->len);
    return changes;
}

// A section's tallies hold pieces of the calls that were open at its ends. So its short calls are
// given the mean of the whole process's, of which they cannot be more.
static void take_short_calls_from(struct lengths *lengths, const struct lengths *whole) {
    lengths->short_calls = MIN(lengths->short_calls, whole->short_calls);
    double share = (double)lengths->short_calls / (double)MAX(whole->short_calls, 1);
    lengths->short_ns = (uint64_t)((double)whole->short_ns * share + 0.5);
    lengths->longest_ns = whole->longest_ns;
}

void call_lengths_of_section(const struct length_counts *counts, const struct record_section *entry,
                             struct catalog *catalog, const struct timebase *timebase,
                             const struct profile *profile, struct section *section) {
    const struct process *process = profile_process(profile, section->process);
    if (!process->has_lengths) return;
    g_autoptr(GHashTable) all = g_hash_table_new_full(NULL, NULL, NULL, sums_free);
    add_edges(all, section->edges);
    g_autoptr(GArray) changes = changes_in(counts, entry);
    add_changes(all, changes, catalog);
    GHashTableIter each;
    g_hash_table_iter_init(&each, all);
    for (void *function, *sums; g_hash_table_iter_next(&each, &function, &sums);) {
        const struct lengths *whole =
            lengths_array_find(process->lengths, GPOINTER_TO_UINT(function));
        if (!whole) continue;
        struct lengths lengths = finish(whole->function, sums, timebase);
        take_short_calls_from(&lengths, whole);
        make_longest_a_bound(&lengths);
        lengths_array_add(section->lengths, &lengths);
    }
    lengths_array_combine(section->lengths);
}
