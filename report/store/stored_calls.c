// Spells lists of buckets and of callers as text, and reads them back without trusting them.
#include "report/store/stored_calls.h"

#include "report/base/csv_writer.h"

static void append_number(GString *text, uint64_t number) {
    char digits[MOST_DIGITS];
    g_string_append_len(text, digits, (gssize)format_digits(digits, MIN(number, INT64_MAX)));
}

// Passes over one element of a list and its comma. An empty element is 0.
static bool take_number(const char **text, uint64_t *number) {
    const char *next = *text;
    for (*number = 0; g_ascii_isdigit(*next); next++) {
        uint64_t digit = (uint64_t)(*next - '0');
        if (*number > (INT64_MAX - digit) / 10) return false;
        *number = *number * 10 + digit;
    }
    *text = *next ? next + 1 : next;
    return *next == ',' || !*next;
}

struct stored_lengths stored_lengths_from(uint32_t owner, const struct lengths *lengths,
                                          GString *text) {
    g_string_truncate(text, 0);
    uint32_t first = lengths->bucket_count > 0 ? lengths->buckets->bucket : 0;
    for (uint32_t i = 0, bucket = first; i < lengths->bucket_count; i++) {
        for (; bucket < lengths->buckets[i].bucket; bucket++) g_string_append_c(text, ',');
        append_number(text, lengths->buckets[i].calls);
    }
    return (struct stored_lengths){owner, *lengths, first, text->str};
}

struct stored_slow_call stored_slow_call_from(const struct slow_call *slow, GString *text) {
    g_string_truncate(text, 0);
    for (uint32_t i = 0; i < slow->caller_count; i++) {
        if (i > 0) g_string_append_c(text, ',');
        append_number(text, slow->callers[i]);
    }
    return (struct stored_slow_call){*slow, text->str};
}

const char *stored_lengths_add(GArray *array, const struct stored_lengths *row) {
    if (row->first_bucket >= LENGTH_BUCKETS) return "first_bucket";
    struct bucket_count buckets[LENGTH_BUCKETS];
    struct lengths lengths = row->lengths;
    lengths.buckets = buckets;
    uint32_t bucket = row->first_bucket;
    for (const char *text = row->counts; *text; bucket++) {
        uint64_t calls = 0;
        if (bucket == LENGTH_BUCKETS || !take_number(&text, &calls)) return "counts";
        if (calls > 0) buckets[lengths.bucket_count++] = (struct bucket_count){bucket, calls};
    }
    lengths_array_add(array, &lengths);
    return NULL;
}

const char *stored_slow_call_add(struct profile *profile, const struct stored_slow_call *row) {
    if (row->slow.call.ending >= CALL_ENDINGS) return "ending";
    g_autoptr(GArray) callers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (const char *text = row->callers; *text;) {
        uint64_t number = 0;
        if (!take_number(&text, &number) || number >= profile->functions->len) return "callers";
        uint32_t id = (uint32_t)number;
        g_array_append_val(callers, id);
    }
    struct slow_call slow = row->slow;
    slow.callers = (const uint32_t *)callers->data;
    slow.caller_count = callers->len;
    profile_add_slow_call(profile, &slow);
    return NULL;
}

const char *stored_timeline_add(struct profile *profile, const struct call *call) {
    if (call->ending >= CALL_ENDINGS) return "ending";
    g_array_append_vals(profile->timeline, call, 1);
    return NULL;
}
