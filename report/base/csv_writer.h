// Writes CSV that spreadsheets read correctly: numbers as numbers, and all text as text.
#ifndef CALLPROF_CSV_WRITER_H
#define CALLPROF_CSV_WRITER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct csv_writer {
    FILE *out;
    bool decimal_comma;  // `0,25` with `;` between fields
    bool inside_row;
    // A row is gathered here, as a call into stdio for each field costs more than making the field.
    size_t pending_size;
    char pending[1024];
};

// Starts the file with `columns`, which are plain names between commas. `non_ascii` adds the byte
// order mark, without which Excel misreads UTF-8 and with which some other readers stumble.
void csv_header(struct csv_writer *csv, const char *columns, bool non_ascii);

// `text` is valid UTF-8. It is quoted, cut to what a cell holds, and given a leading ' if a
// spreadsheet would take it for a formula or a number.
void csv_text(struct csv_writer *csv, const char *text);
void csv_integer(struct csv_writer *csv, uint64_t number);
void csv_seconds(struct csv_writer *csv, uint64_t time_ns);
void csv_empty(struct csv_writer *csv);
// Makes the number that is written next negative.
void csv_minus(struct csv_writer *csv);
// To three decimal places. A part of nothing is 0.
void csv_ratio(struct csv_writer *csv, uint64_t part, uint64_t whole);
// Only now is the whole row sure to be in `out`.
void csv_end_row(struct csv_writer *csv);

// The length of the longest start of `text` that has whole characters and at most `limit` bytes.
size_t utf8_prefix_length(const char *text, size_t limit);

enum { MOST_DIGITS = 20 };

// Writes the decimal digits of `number`, with no terminator, and returns how many there are.
size_t format_digits(char digits[static MOST_DIGITS], uint64_t number);

#endif
