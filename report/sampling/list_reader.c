// Steps through a list's blocks.
#include "report/sampling/list_reader.h"

#define LATEST(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)

const void *list_reader_next(struct list_reader *reader, struct record_file *file,
                             const struct record_list *list, size_t item_size) {
    if (!reader->block) reader->block = LATEST(list->first);
    // A list that has been damaged into a loop ends once it is longer than the file.
    while (reader->block && reader->total++ * item_size < file->file_size) {
        const struct record_block *block = record_file_at(file, reader->block, sizeof *block);
        if (!block) return NULL;
        // A block is full before it gets a successor, so this order never skips an item.
        const struct record_block *next = LATEST(block->next);
        if (reader->taken < LATEST(block->count)) {
            size_t start = sizeof *block + reader->taken++ * item_size;
            const char *bytes = record_file_at(file, reader->block, start + item_size);
            return bytes ? bytes + start : NULL;
        }
        if (!next) {
            reader->total--;
            return NULL;
        }
        *reader = (struct list_reader){next, 0, reader->total};
    }
    return NULL;
}
