// Maps the record, grows it and hands out its memory.
#include "preload/process/record.h"

#include <linux/futex.h>

#include "preload/system/guard.h"

enum { FIRST_CHUNK_SIZE = 64 * 1024, FIRST_BLOCK_ITEMS = 4, BLOCK_SIZE_LIMIT = 64 * 1024 };
#define CHUNK_SIZE_LIMIT (UINT64_C(512) << 20)

struct record_header *record;

static struct {
    bool in_file;
    uint64_t size_limit;
    size_t page_size;
    // A copy of the header's, which a forked child cannot trust while its parent goes on.
    struct record_chunk chunks[RECORD_CHUNK_LIMIT];
    uint32_t chunk_count;
    size_t used, touched;  // bytes of the last chunk
} space;

static long map_private(uintptr_t address, size_t size, int more_flags) {
    return KERNEL(mmap, address, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | more_flags, -1);
}

// A store to a page that a full disk has no room for raises SIGBUS. When the kernel does the first
// store on our behalf, it returns an error instead. This one adds 0 to the word, so a reader, or a
// kill, never finds anything there that is not the record's. It wakes nobody, as nobody waits.
static bool touch(uintptr_t page) {
    const int add_nothing = FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0);
    return KERNEL(futex, page, FUTEX_WAKE_OP_PRIVATE, 0, 0, page, add_nothing) >= 0;
}

static bool touch_up_to(uintptr_t chunk, size_t size) {
    for (; space.in_file && space.touched < size; space.touched += space.page_size) {
        if (!touch(chunk + space.touched)) return false;
    }
    return true;
}

static void add_chunk(struct record_chunk chunk) {
    space.chunks[space.chunk_count] = chunk;
    record->chunks[space.chunk_count] = chunk;
    PUBLISH(record->chunk_count, ++space.chunk_count);
}

// Each chunk is mapped with one spare page after it. Stretching that page maps more of the file
// with no descriptor, and so works after the program has lost the right to open it.
static long map_after(const struct record_chunk *last, size_t size) {
    if (!space.in_file) return map_private(0, size + space.page_size, 0);
    return KERNEL(mremap, last->address + last->size, space.page_size, size + space.page_size,
                  MREMAP_MAYMOVE);
}

static bool grow(size_t needed) {
    const struct record_chunk *last = &space.chunks[space.chunk_count - 1];
    uint64_t offset = last->offset + last->size;
    uint64_t size = offset < CHUNK_SIZE_LIMIT ? offset : CHUNK_SIZE_LIMIT;
    if (size < needed) size = round_up(needed, space.page_size);
    if (size > space.size_limit - offset) size = space.size_limit - offset;
    if (size < needed || space.chunk_count == RECORD_CHUNK_LIMIT) return false;

    long address = map_after(last, size);
    if (address < 0) return false;
    add_chunk((struct record_chunk){.address = address, .offset = offset, .size = size});
    space.used = space.touched = 0;
    return true;
}

void *record_allocate(size_t size) {
    LOCK();
    size = round_up(size, RECORD_ALIGNMENT);
    bool has_room = size <= space.chunks[space.chunk_count - 1].size - space.used || grow(size);
    const struct record_chunk *chunk = &space.chunks[space.chunk_count - 1];
    if (!has_room || !touch_up_to(chunk->address, space.used + size)) {
        COUNT(record->shortages);
        return NULL;
    }
    space.used += size;
    PUBLISH(record->used_size, chunk->offset + space.used);
    return (void *)(chunk->address + space.used - size);
}

static long map_file(long descriptor, size_t size) {
    long result = KERNEL(ftruncate, descriptor, space.size_limit);
    if (result < 0) return result;
    long address = KERNEL(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor);
    if (address < 0) return address;
    // Reading ahead would fill memory with pages of zeros, and a core dump would do so to the disk.
    KERNEL(madvise, address, size, MADV_RANDOM);
    KERNEL(madvise, address, size, MADV_DONTDUMP);
    return address;
}

long record_create(long descriptor, uint64_t size_limit) {
    space.in_file = descriptor >= 0;
    space.page_size = kernel_page_size();
    space.size_limit = size_limit & ~(uint64_t)(space.page_size - 1);
    space.chunk_count = 0;
    space.touched = 0;
    space.used = round_up(sizeof *record, RECORD_ALIGNMENT);
    if (space.size_limit < FIRST_CHUNK_SIZE) return -EFBIG;

    size_t size = FIRST_CHUNK_SIZE + space.page_size;
    long address = space.in_file ? map_file(descriptor, size) : map_private(0, size, 0);
    if (address < 0) return address;
    if (!touch_up_to(address, space.used)) {
        KERNEL(munmap, address, size);
        return -ENOSPC;
    }
    record = (struct record_header *)address;
    record->used_size = space.used;
    add_chunk((struct record_chunk){.address = address, .size = FIRST_CHUNK_SIZE});
    return 0;
}

long record_save(long descriptor) {
    for (uint32_t i = 0; i < space.chunk_count; i++) {
        const struct record_chunk *chunk = &space.chunks[i];
        size_t size = i + 1 == space.chunk_count ? space.used : chunk->size;
        for (size_t done = 0; done < size;) {
            long written = KERNEL(write, descriptor, chunk->address + done, size - done);
            if (written < 0) return written;
            done += written;
        }
    }
    return 0;
}

void record_abandon(void) {
    for (uint32_t i = 0; i < space.chunk_count; i++) {
        // Not unmapped: fork may have been called by a handler that returns into a hook.
        size_t spare = i + 1 == space.chunk_count ? space.page_size : 0;
        map_private(space.chunks[i].address, space.chunks[i].size + spare, MAP_FIXED);
    }
    space.chunk_count = 0;
    record = NULL;
}

void *record_list_next(struct record_list *list, size_t item_size) {
    struct record_block *block = list->last;
    if (!block || block->count == block->capacity) {
        size_t capacity = list->count < FIRST_BLOCK_ITEMS ? FIRST_BLOCK_ITEMS : list->count;
        if (capacity > BLOCK_SIZE_LIMIT / item_size) capacity = BLOCK_SIZE_LIMIT / item_size;
        block = record_allocate(sizeof *block + capacity * item_size);
        if (!block) return NULL;
        block->capacity = capacity;
        PUBLISH(*(list->last ? &list->last->next : &list->first), block);
        list->last = block;
    }
    return (char *)(block + 1) + block->count * item_size;
}

uint32_t record_list_commit(struct record_list *list) {
    PUBLISH(list->last->count, list->last->count + 1);
    return ++list->count;
}
