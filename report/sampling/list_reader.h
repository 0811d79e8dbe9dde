// Reads a list in a running process's record piece by piece, as it grows.
#ifndef CALLPROF_LIST_READER_H
#define CALLPROF_LIST_READER_H

#include "report/record/record_file.h"

// All zeros at the list's start.
struct list_reader {
    const struct record_block *block;  // an address in the process
    uint32_t taken;                    // of that block's items
    uint64_t total;
};

// The next item, in the file's mapping. NULL if there is none yet.
const void *list_reader_next(struct list_reader *reader, struct record_file *file,
                             const struct record_list *list, size_t item_size);

#endif
