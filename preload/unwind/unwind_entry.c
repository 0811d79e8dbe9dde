// Finds the .eh_frame entry that covers an address.
#include "preload/unwind/unwind_entry.h"

#include <stddef.h>
#include <string.h>

// The DW_EH_PE_* pointer encodings.
enum {
    POINTER_NATIVE = 0x00,
    POINTER_UNSIGNED_4 = 0x03,
    POINTER_UNSIGNED_8 = 0x04,
    POINTER_SIGNED_4 = 0x0b,
    POINTER_SIGNED_8 = 0x0c,
    POINTER_FORMAT_MASK = 0x0f,
    POINTER_FROM_TABLE = 0x30,
};

// .eh_frame_hdr as every linker writes it.
struct search_table {
    uint8_t version, frames_encoding, count_encoding, row_encoding;
    int32_t frames;
    uint32_t count;
    struct {
        int32_t start, entry;  // from the table's own address
    } rows[];
};

uint64_t cursor_read_fixed(struct byte_cursor *cursor, unsigned size) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) value |= (uint64_t)*cursor->next++ << (8 * i);
    return value;
}

uint64_t cursor_read_uleb(struct byte_cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *cursor->next++;
        value |= (uint64_t)(byte & 0x7f) << (shift & 63);
        if (!(byte & 0x80)) return value;
    }
}

int64_t cursor_read_sleb(struct byte_cursor *cursor) {
    const uint8_t *first = cursor->next;
    uint64_t value = cursor_read_uleb(cursor);
    long bits = 7 * (cursor->next - first);
    bool negative = bits < 64 && (cursor->next[-1] & 0x40);
    return (int64_t)(negative ? value | UINT64_MAX << bits : value);
}

// 0 for an encoding of variable size.
static unsigned pointer_size(uint8_t encoding) {
    switch (encoding & POINTER_FORMAT_MASK) {
    case POINTER_UNSIGNED_4:
    case POINTER_SIGNED_4:
        return 4;
    case POINTER_NATIVE:
    case POINTER_UNSIGNED_8:
    case POINTER_SIGNED_8:
        return 8;
    default:
        return 0;
    }
}

static struct byte_cursor open_entry(const uint8_t *entry) {
    struct byte_cursor cursor = {.next = entry};
    uint64_t length = cursor_read_fixed(&cursor, 4);
    cursor.end = cursor.next + length;
    return cursor;
}

// Returns the size of the addresses in the entries that share this part, or 0 if it is not known.
static unsigned read_augmentation(const char *letters, struct byte_cursor data) {
    unsigned address_size = sizeof(void *);
    for (; *letters; letters++) {
        if (*letters == 'R') address_size = pointer_size(*data.next++);
        if (*letters == 'L') data.next++;
        if (*letters == 'P') {
            unsigned size = pointer_size(*data.next);
            if (!size) return 0;
            data.next += 1 + size;
        }
    }
    return address_size;
}

static unsigned read_shared_part(const uint8_t *start, struct unwind_entry *entry) {
    struct byte_cursor cursor = open_entry(start);
    cursor.next += 4 + 1;  // the id and the version
    const char *augmentation = (const char *)cursor.next;
    if (augmentation[0] != 'z') return 0;
    cursor.next += strlen(augmentation) + 1;
    entry->code_factor = cursor_read_uleb(&cursor);
    entry->data_factor = cursor_read_sleb(&cursor);
    cursor_read_uleb(&cursor);  // the return address's register
    uint64_t data_size = cursor_read_uleb(&cursor);
    entry->shared_instructions = (struct byte_cursor){cursor.next + data_size, cursor.end};
    return read_augmentation(augmentation + 1, cursor);
}

static bool read_entry(const uint8_t *start, struct unwind_entry *entry) {
    struct byte_cursor cursor = open_entry(start);
    const uint8_t *origin = cursor.next;
    unsigned address_size = read_shared_part(origin - cursor_read_fixed(&cursor, 4), entry);
    if (!address_size) return false;
    cursor.next += address_size;  // the start, which the search table gave already
    entry->end = entry->start + cursor_read_fixed(&cursor, address_size);
    uint64_t data_size = cursor_read_uleb(&cursor);
    entry->own_instructions = (struct byte_cursor){cursor.next + data_size, cursor.end};
    return true;
}

bool unwind_entry_find(const void *unwind_table, uintptr_t address, struct unwind_entry *entry) {
    const struct search_table *table = unwind_table;
    if (!table || table->version != 1 || pointer_size(table->frames_encoding) != 4 ||
        table->count_encoding != POINTER_UNSIGNED_4 ||
        table->row_encoding != (POINTER_FROM_TABLE | POINTER_SIGNED_4)) {
        return false;
    }
    uint32_t low = 0;
    for (uint32_t high = table->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)table + table->rows[middle].start <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0) return false;
    entry->start = (uintptr_t)table + table->rows[low - 1].start;
    return read_entry((const uint8_t *)table + table->rows[low - 1].entry, entry) &&
           address < entry->end;
}
