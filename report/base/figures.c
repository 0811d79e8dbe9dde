// Rounds times, counts and shares for reading.
#include "report/base/figures.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

// Each of `units` is a thousand times the one before; the list ends with NULL.
static char *three_digits(uint64_t number, const char *const *units) {
    if (number < 1000) return g_strdup_printf("%" PRIu64 "%s", number, units[0]);
    double value = (double)number;
    for (; value >= 999.5 && units[1]; units++) value /= 1000;
    const char *format = "%.0f";
    if (value < 99.95) format = value < 9.995 ? "%.2f" : "%.1f";
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strconcat(g_ascii_formatd(digits, sizeof digits, format, value), units[0], NULL);
}

char *figure_time(uint64_t time_ns) {
    if (time_ns == UINT64_MAX) return g_strdup("-");
    return three_digits(time_ns, (const char *const[]){" ns", " us", " ms", " s", NULL});
}

char *figure_count(uint64_t count) {
    if (count == UINT64_MAX) return g_strdup("-");
    if (count < 100000) return g_strdup_printf("%" PRIu64, count);
    return three_digits(count, (const char *const[]){"", "k", "M", "G", "T", NULL});
}

char *figure_counted(uint64_t count, const char *one, const char *many) {
    g_autofree char *number = figure_count(count);
    return g_strconcat(number, " ", count == 1 ? one : many, NULL);
}

static unsigned scaled_share(uint64_t part, uint64_t whole, unsigned scale) {
    if (whole == 0) return 0;
    return (unsigned)lround((double)MIN(part, whole) / (double)whole * scale);
}

char *figure_choices(const GPtrArray *choices) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < choices->len; i++) {
        if (i > 0) g_string_append(text, i + 1 < choices->len ? ", " : " or ");
        g_string_append(text, choices->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

char *figure_share(uint64_t part, uint64_t whole) {
    if (part == UINT64_MAX) return g_strdup("-");
    unsigned tenths = scaled_share(part, whole, 1000);
    return g_strdup_printf("%u.%u", tenths / 10, tenths % 10);
}

unsigned percent_of(uint64_t part, uint64_t whole) {
    return scaled_share(part, whole, 100);
}
