// Sums the lengths of calls, and finds their percentiles.
#include "report/model/lengths.h"

#include <stdlib.h>

static void lengths_clear(void *element) {
    g_free((void *)((struct lengths *)element)->buckets);
}

GArray *lengths_array_new(void) {
    GArray *array = g_array_new(FALSE, FALSE, sizeof(struct lengths));
    g_array_set_clear_func(array, lengths_clear);
    return array;
}

void lengths_array_add(GArray *array, const struct lengths *lengths) {
    struct lengths copy = *lengths;
    copy.buckets = g_memdup2(lengths->buckets, lengths->bucket_count * sizeof *lengths->buckets);
    g_array_append_val(array, copy);
}

static void add_buckets(struct lengths *sum, const struct lengths *part) {
    struct bucket_count *both = g_new(struct bucket_count, sum->bucket_count + part->bucket_count);
    uint32_t count = 0, i = 0, j = 0;
    while (i < sum->bucket_count || j < part->bucket_count) {
        uint32_t in_sum = i < sum->bucket_count ? sum->buckets[i].bucket : UINT32_MAX;
        uint32_t in_part = j < part->bucket_count ? part->buckets[j].bucket : UINT32_MAX;
        uint64_t calls = in_sum <= in_part ? sum->buckets[i++].calls : 0;
        if (in_part <= in_sum) calls = amount_add(calls, part->buckets[j++].calls);
        both[count++] = (struct bucket_count){MIN(in_sum, in_part), calls};
    }
    lengths_clear(sum);
    sum->buckets = both;
    sum->bucket_count = count;
}

static void lengths_add(struct lengths *sum, const struct lengths *part) {
    sum->short_calls = amount_add(sum->short_calls, part->short_calls);
    sum->short_ns = amount_add(sum->short_ns, part->short_ns);
    if (part->longest_ns == sum->longest_ns) {
        sum->longest_is_bound &= part->longest_is_bound;
    } else if (part->longest_ns > sum->longest_ns) {
        sum->longest_ns = part->longest_ns;
        sum->longest_is_bound = part->longest_is_bound;
    }
    if (part->bucket_count > 0) add_buckets(sum, part);
}

static int compare_functions(const void *left, const void *right) {
    const struct lengths *one = left, *other = right;
    return COMPARE(one->function, other->function);
}

void lengths_array_combine(GArray *array) {
    g_array_sort(array, compare_functions);
    struct lengths *all = (struct lengths *)array->data;
    guint kept = 0;
    for (guint i = 0; i < array->len; i++) {
        if (lengths_calls(&all[i]) == 0) continue;
        if (kept > 0 && all[kept - 1].function == all[i].function) {
            lengths_add(&all[kept - 1], &all[i]);
            continue;
        }
        // Swapped, so that those left at the end each own their buckets, to be freed.
        struct lengths spent = all[kept];
        all[kept++] = all[i];
        all[i] = spent;
    }
    g_array_set_size(array, kept);
}

const struct lengths *lengths_array_find(const GArray *array, uint32_t function) {
    if (array->len == 0) return NULL;
    struct lengths key = {.function = function};
    return bsearch(&key, array->data, array->len, sizeof key, compare_functions);
}

static void mark_functions(bool *marks, const struct profile *profile, uint32_t process) {
    const GArray *threads = profile_threads_of(profile, process);
    for (guint i = 0; i < threads->len; i++) {
        const GArray *edges = profile_thread(profile, g_array_index(threads, uint32_t, i))->edges;
        for (guint j = 0; j < edges->len; j++) {
            marks[g_array_index(edges, struct edge, j).callee] = true;
        }
    }
}

static uint32_t chosen_process(const GArray *processes, guint index) {
    return processes ? g_array_index(processes, uint32_t, index) : index;
}

GArray *lengths_of_processes(const struct profile *profile, const GArray *processes) {
    guint count = (processes ? processes : profile->processes)->len;
    if (count == 1) {
        return g_array_ref(profile_process(profile, chosen_process(processes, 0))->lengths);
    }
    g_autofree bool *is_unknown = g_new0(bool, profile->functions->len);
    for (guint i = 0; i < count; i++) {
        uint32_t process = chosen_process(processes, i);
        if (profile_process(profile, process)->has_lengths) continue;
        mark_functions(is_unknown, profile, process);
    }
    GArray *sum = lengths_array_new();
    for (guint i = 0; i < count; i++) {
        const GArray *part = profile_process(profile, chosen_process(processes, i))->lengths;
        for (guint j = 0; j < part->len; j++) {
            const struct lengths *lengths = &g_array_index(part, struct lengths, j);
            if (!is_unknown[lengths->function]) lengths_array_add(sum, lengths);
        }
        // Combining on the way keeps the array near its final size.
        if (sum->len > 2 * profile->functions->len) lengths_array_combine(sum);
    }
    lengths_array_combine(sum);
    return sum;
}

uint64_t lengths_calls(const struct lengths *lengths) {
    uint64_t calls = lengths->short_calls;
    for (uint32_t i = 0; i < lengths->bucket_count; i++) {
        calls = amount_add(calls, lengths->buckets[i].calls);
    }
    return calls;
}

static struct percentile at_rank(const struct lengths *lengths, uint64_t rank) {
    uint64_t passed = lengths->short_calls;
    if (rank <= passed) return (struct percentile){lengths->short_ns / passed, 0, LENGTH_SHORT_NS};
    const struct bucket_count *at = lengths->buckets;
    while ((passed = amount_add(passed, at->calls)) < rank) at++;
    uint64_t start = length_bucket_start(at->bucket), end = length_bucket_start(at->bucket + 1);
    return (struct percentile){(start + end) / 2, start, end};
}

struct percentile lengths_percentile(const struct lengths *lengths, unsigned percent) {
    uint64_t calls = lengths ? lengths_calls(lengths) : 0;
    if (calls == 0) return (struct percentile){NOT_MEASURED, NOT_MEASURED, NOT_MEASURED};
    uint64_t longest_ns = lengths->longest_ns;
    uint64_t rank = MAX(1, (uint64_t)(((unsigned __int128)calls * percent + 99) / 100));
    if (rank == calls && !lengths->longest_is_bound && is_measured(longest_ns)) {
        return (struct percentile){longest_ns, longest_ns, longest_ns};
    }
    struct percentile found = at_rank(lengths, rank);
    found.most_ns = MIN(found.most_ns, longest_ns);
    found.least_ns = MIN(found.least_ns, longest_ns);
    found.ns = percent == 100 ? found.most_ns : MIN(found.ns, longest_ns);
    return found;
}
