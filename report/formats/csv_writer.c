// Writes CSV fields. Numbers are made from integers, so no locale can change them.
#include "report/formats/csv_writer.h"

#include <string.h>

#include "report/model/profile.h"

// Excel holds 32,767 characters in a cell, the least of the usual readers.
enum { LONGEST_CELL = 32000 };

static char separator(const struct csv_writer *csv) {
    return csv->decimal_comma ? ';' : ',';
}

static void begin_field(struct csv_writer *csv) {
    if (csv->inside_row) fputc_unlocked(separator(csv), csv->out);
    csv->inside_row = true;
}

void csv_end_row(struct csv_writer *csv) {
    fputs_unlocked("\r\n", csv->out);
    csv->inside_row = false;
}

void csv_header(struct csv_writer *csv, const char *columns, bool non_ascii) {
    if (non_ascii) fputs("\xef\xbb\xbf", csv->out);
    for (; *columns; columns++) fputc(*columns == ',' ? separator(csv) : *columns, csv->out);
    csv_end_row(csv);
}

size_t utf8_prefix_length(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    while (length > 0 && (text[length] & 0xc0) == 0x80) length--;
    return length;
}

// Quotes stop none of this: `=1+1` is run, `007` loses its zeros and `1-2` becomes a date.
static bool would_be_converted(const char *text) {
    text += strspn(text, " ");
    if (*text && strchr("=+-@\t\r\n", *text)) return true;
    bool starts_as_number = g_ascii_isdigit(text[*text == '.' || *text == ',']);
    return starts_as_number && text[strspn(text, "0123456789.,:/+-eE% ")] == '\0';
}

void csv_text(struct csv_writer *csv, const char *text) {
    begin_field(csv);
    fputs_unlocked(would_be_converted(text) ? "\"'" : "\"", csv->out);
    const char *end = text + utf8_prefix_length(text, LONGEST_CELL);
    for (const char *quote; (quote = memchr(text, '"', end - text)); text = quote + 1) {
        fwrite_unlocked(text, 1, quote - text, csv->out);
        fputs_unlocked("\"\"", csv->out);
    }
    fwrite_unlocked(text, 1, end - text, csv->out);
    fputs_unlocked(*end ? "...\"" : "\"", csv->out);
}

// In a table of 100,000 rows, printf would take as long as all the rest.
static void write_digits(FILE *out, uint64_t number, size_t least_digits) {
    char digits[20];
    size_t count = 0;
    for (; number > 0 || count < least_digits; number /= 10) {
        digits[sizeof digits - ++count] = (char)('0' + number % 10);
    }
    fwrite_unlocked(digits + sizeof digits - count, 1, count, out);
}

void csv_integer(struct csv_writer *csv, uint64_t number) {
    begin_field(csv);
    write_digits(csv->out, number, 1);
}

static void write_decimal(struct csv_writer *csv, uint64_t units, uint64_t fraction,
                          size_t places) {
    csv_integer(csv, units);
    fputc_unlocked(csv->decimal_comma ? ',' : '.', csv->out);
    write_digits(csv->out, fraction, places);
}

void csv_ratio(struct csv_writer *csv, uint64_t part, uint64_t whole) {
    unsigned __int128 thousandths =
        whole ? ((unsigned __int128)part * 1000 + whole / 2) / whole : 0;
    write_decimal(csv, (uint64_t)(thousandths / 1000), (uint64_t)(thousandths % 1000), 3);
}

void csv_seconds(struct csv_writer *csv, uint64_t time_ns) {
    write_decimal(csv, time_ns / NS_PER_SECOND, time_ns % NS_PER_SECOND, 9);
}
