// The record's memory: a shared mapping of a sparse file or, failing that, private memory.
#ifndef CALLPROF_RECORD_H
#define CALLPROF_RECORD_H

#include <stddef.h>

#include "preload/shared/record_layout.h"

// NULL until the record has been created.
extern struct record_header *record __attribute__((visibility("hidden")));

// Creates the record in the empty file behind `descriptor`, which may grow to `size_limit` and can
// be closed afterwards; or, given -1, in private memory. The file's `path` must last as long as the
// record. Returns 0 or minus an error number.
long record_create(long descriptor, const char *path, uint64_t size_limit);

// Whether this may be a forked child that has the record of its parent, which is then marked.
bool record_notice_intruder(void);

// Writes a record in private memory to an empty file. Returns 0 or minus an error number.
long record_save(long descriptor);

// In a forked child: lets go of the parent's record. Its addresses stay valid, but lead nowhere.
void record_abandon(void);

// Zeroed and aligned to RECORD_ALIGNMENT, or NULL. Call it inside a guard.
void *record_allocate(size_t size);

// The place of the list's next item, or NULL. Readers see it once record_list_commit has been
// called, which returns the list's new length.
void *record_list_next(struct record_list *list, size_t item_size);
uint32_t record_list_commit(struct record_list *list);

// Loops over a list. `item` is a pointer variable of the items' type; `break` skips one block only.
#define RECORD_LIST_EACH(item, list)                                                  \
    for (struct record_block *item##_block = ACQUIRE((list).first); item##_block;     \
         item##_block = ACQUIRE(item##_block->next))                                  \
        for (uint32_t item##_left =                                                   \
                 ((item) = (void *)(item##_block + 1), ACQUIRE(item##_block->count)); \
             item##_left; item##_left--, (item)++)

#endif
