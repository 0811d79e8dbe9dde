// Builds text in a fixed buffer, with no allocation and no locale.
#ifndef CALLPROF_TEXT_H
#define CALLPROF_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// As with snprintf, the buffer is always terminated and `length` counts what did not fit, too.
struct text {
    char *buffer;
    size_t size, length;
};

struct text text_start(char *buffer, size_t size);
void text_add_char(struct text *text, char character);
void text_add(struct text *text, const char *more);
void text_add_number(struct text *text, uint64_t number, unsigned base);
// Adds one word as a shell would need it typed.
void text_add_quoted(struct text *text, const char *word);
// Goes back to an earlier length.
void text_cut(struct text *text, size_t length);

static inline bool text_fits(const struct text *text) {
    return text->length < text->size;
}

// What follows `prefix` in `whole`, or NULL when it does not start that way.
const char *text_after(const char *whole, const char *prefix);

#endif
