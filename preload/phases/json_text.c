// Writes names, seconds and trees as JSON.
#include "preload/phases/json_text.h"

// The length of the UTF-8 character at `bytes`, or 0 if there is none.
static size_t character_length(const unsigned char *bytes) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (bytes[0] < 0x80) return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) return 0;
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static void add_escape(struct text *text, const char *prefix, unsigned char byte) {
    text_add(text, prefix);
    text_add_number(text, byte / 16, 16);
    text_add_number(text, byte % 16, 16);
}

static void add_name(struct text *text, const char *name, bool json) {
    for (const unsigned char *next = (const unsigned char *)name; *next;) {
        size_t length = character_length(next);
        if (length == 0) {
            add_escape(text, json ? "\\\\x" : "\\x", *next++);
        } else if (*next < ' ' || *next == 0x7f) {
            add_escape(text, json ? "\\u00" : "\\x", *next++);
        } else {
            if (json && (*next == '"' || *next == '\\')) text_add_char(text, '\\');
            while (length--) text_add_char(text, (char)*next++);
        }
    }
}

void json_add_name(struct text *text, const char *name) {
    add_name(text, name, true);
}

void plain_add_name(struct text *text, const char *name) {
    add_name(text, name, false);
}

void json_add_seconds(struct text *text, uint64_t ns) {
    uint64_t place = 1000000000;
    text_add_number(text, ns / place, 10);
    text_add_char(text, '.');
    do {
        ns %= place;
        place /= 10;
        text_add_number(text, ns / place, 10);
    } while (ns % place);
}

void json_begin_node(struct text *text, const struct outline *node, json_members *add_members) {
    text_add(text, "{\"name\": \"");
    json_add_name(text, node->name);
    text_add_char(text, '"');
    add_members(text, node);
}

void json_add_children(struct text *text, const struct outline *root, json_members *add_members) {
    text_add_char(text, '[');
    for (const struct outline *node = root->first_child; node;) {
        if (node != node->parent->first_child) text_add(text, ", ");
        json_begin_node(text, node, add_members);
        text_add(text, node->first_child ? ", \"children\": [" : "}");
        size_t finished;
        node = outline_next(node, &finished);
        while (finished--) text_add(text, "]}");
    }
    text_add_char(text, ']');
}
