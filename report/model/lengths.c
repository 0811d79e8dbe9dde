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

uint64_t lengths_calls(const struct lengths *lengths) {
    uint64_t calls = lengths->short_calls;
    for (uint32_t i = 0; i < lengths->bucket_count; i++) {
        calls = amount_add(calls, lengths->buckets[i].calls);
    }
    return calls;
}

uint64_t lengths_percentile(const struct lengths *lengths, unsigned percent) {
    uint64_t calls = lengths_calls(lengths);
    if (calls == 0) return NOT_MEASURED;
    uint64_t rank = MAX(1, (uint64_t)(((unsigned __int128)calls * percent + 99) / 100));
    uint64_t passed = lengths->short_calls;
    if (rank <= passed) return MIN(lengths->short_ns / passed, lengths->longest_ns);
    if (rank == calls && !lengths->longest_is_bound) return lengths->longest_ns;
    const struct bucket_count *at = lengths->buckets;
    while ((passed = amount_add(passed, at->calls)) < rank) at++;
    uint64_t middle = (length_bucket_start(at->bucket) + length_bucket_start(at->bucket + 1)) / 2;
    return MIN(middle, lengths->longest_ns);
}
