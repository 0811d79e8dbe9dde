// Writes CSV fields. Numbers are made from integers, so no locale can change them.
#include "report/base/csv_writer.h"

#include <string.h>

#include "report/base/units.h"

// Excel holds 32,767 characters in a cell, the least of the usual readers.
enum { LONGEST_CELL = 32000 };

static char separator(const struct csv_writer *csv) {
    return csv->decimal_comma ? ';' : ',';
}

static void flush_pending(struct csv_writer *csv) {
    fwrite_unlocked(csv->pending, 1, csv->pending_size, csv->out);
    csv->pending_size = 0;
}

// Returns where to put the next `size` bytes, which are no more than `pending` holds.
static inline char *reserve(struct csv_writer *csv, size_t size) {
    if (size > sizeof csv->pending - csv->pending_size) flush_pending(csv);
    csv->pending_size += size;
    return csv->pending + csv->pending_size - size;
}

static inline void put_byte(struct csv_writer *csv, char byte) {
    *reserve(csv, 1) = byte;
}

static inline void put_bytes(struct csv_writer *csv, const char *bytes, size_t size) {
    if (size <= sizeof csv->pending) {
        memcpy(reserve(csv, size), bytes, size);
    } else {
        flush_pending(csv);
        fwrite_unlocked(bytes, 1, size, csv->out);
    }
}

static inline void begin_field(struct csv_writer *csv) {
    if (csv->inside_row) put_byte(csv, separator(csv));
    csv->inside_row = true;
}

void csv_end_row(struct csv_writer *csv) {
    put_bytes(csv, "\r\n", 2);
    flush_pending(csv);
    csv->inside_row = false;
}

void csv_header(struct csv_writer *csv, const char *columns, bool non_ascii) {
    if (non_ascii) put_bytes(csv, "\xef\xbb\xbf", 3);
    for (; *columns; columns++) {
        if (*columns == ',') {
            put_byte(csv, separator(csv));
        } else {
            put_byte(csv, *columns);
        }
    }
    csv_end_row(csv);
}

size_t utf8_prefix_length(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    while (length > 0 && (text[length] & 0xc0) == 0x80) length--;
    return length;
}

// Quotes stop none of this: `=1+1` is run, `007` loses its zeros and `1-2` becomes a date.
static bool would_be_converted(const char *text) {
    if (g_ascii_isalpha(*text) || *text == '/') return false;
    // Guarding `'=x` as well lets a reader tell the guard from an apostrophe of the text's own.
    text += strspn(text, "'");
    text += strspn(text, " ");
    if (*text && strchr("=+-@\t\r\n", *text)) return true;
    bool starts_as_number = g_ascii_isdigit(text[*text == '.' || *text == ',']);
    return starts_as_number && text[strspn(text, "0123456789.,:/+-eE% ")] == '\0';
}

void csv_text(struct csv_writer *csv, const char *text) {
    begin_field(csv);
    put_byte(csv, '"');
    if (would_be_converted(text)) put_byte(csv, '\'');
    const char *end = text + utf8_prefix_length(text, LONGEST_CELL);
    for (const char *quote; (quote = memchr(text, '"', end - text)); text = quote + 1) {
        put_bytes(csv, text, quote - text);
        put_bytes(csv, "\"\"", 2);
    }
    put_bytes(csv, text, end - text);
    if (*end) put_bytes(csv, "...", 3);
    put_byte(csv, '"');
}

// In a table of 100,000 rows, printf would take as long as all the rest.
static inline void fill_digits(char *digits, size_t count, uint64_t number) {
    for (; count > 0; number /= 10) digits[--count] = (char)('0' + number % 10);
}

size_t format_digits(char digits[static MOST_DIGITS], uint64_t number) {
    size_t count = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) count++;
    fill_digits(digits, count, number);
    return count;
}

void csv_integer(struct csv_writer *csv, uint64_t number) {
    begin_field(csv);
    size_t count = format_digits(reserve(csv, MOST_DIGITS), number);
    csv->pending_size -= MOST_DIGITS - count;
}

void csv_empty(struct csv_writer *csv) {
    begin_field(csv);
}

void csv_minus(struct csv_writer *csv) {
    begin_field(csv);
    put_byte(csv, '-');
    csv->inside_row = false;  // so that the digits join this field
}

static void write_decimal(struct csv_writer *csv, uint64_t units, uint64_t fraction,
                          size_t places) {
    csv_integer(csv, units);
    put_byte(csv, csv->decimal_comma ? ',' : '.');
    fill_digits(reserve(csv, places), places, fraction);
}

void csv_ratio(struct csv_writer *csv, uint64_t part, uint64_t whole) {
    unsigned __int128 thousandths =
        whole ? ((unsigned __int128)part * 1000 + whole / 2) / whole : 0;
    write_decimal(csv, (uint64_t)(thousandths / 1000), (uint64_t)(thousandths % 1000), 3);
}

void csv_seconds(struct csv_writer *csv, uint64_t time_ns) {
    write_decimal(csv, time_ns / NS_PER_SECOND, time_ns % NS_PER_SECOND, 9);
}
