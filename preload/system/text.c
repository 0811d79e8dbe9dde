// Builds text in a fixed buffer.
#include "preload/system/text.h"

struct text text_start(char *buffer, size_t size) {
    if (size) buffer[0] = '\0';
    return (struct text){.buffer = buffer, .size = size};
}

void text_add_char(struct text *text, char character) {
    if (text->length + 1 < text->size) {
        text->buffer[text->length] = character;
        text->buffer[text->length + 1] = '\0';
    }
    text->length++;
}

void text_add(struct text *text, const char *more) {
    while (*more) text_add_char(text, *more++);
}

void text_add_number(struct text *text, uint64_t number, unsigned base) {
    uint64_t place = 1;
    while (number / place >= base) place *= base;
    for (; place; place /= base) text_add_char(text, "0123456789abcdef"[number / place % base]);
}

void text_add_quoted(struct text *text, const char *word) {
    text_add_char(text, '\'');
    for (; *word; word++) {
        if (*word == '\'') text_add(text, "'\\'");
        text_add_char(text, *word);
    }
    text_add_char(text, '\'');
}

void text_cut(struct text *text, size_t length) {
    text->length = length;
    if (text_fits(text)) text->buffer[length] = '\0';
}

const char *text_after(const char *whole, const char *prefix) {
    for (; *prefix; prefix++, whole++) {
        if (*whole != *prefix) return NULL;
    }
    return whole;
}
