// Maps the record, grows it and hands out its memory.
#include "preload/process/record.h"

#include <linux/futex.h>

#include "preload/process/record_growth.h"
#include "preload/system/control.h"
#include "preload/system/guard.h"
#include "preload/system/memory.h"

enum { FIRST_BLOCK_ITEMS = 4, BLOCK_SIZE_LIMIT = 64 * 1024 };
enum { FILE_GROWTH_FACTOR = 4, PRIVATE_FLAGS = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };
#define CHUNK_SIZE_LIMIT (UINT64_C(512) << 20)

struct record_header *record;

static struct {
    bool in_file;
    bool has_file_size_limit;  // and that is what `size_limit` comes from
    const char *path;
    uint64_t file_size, size_limit;  // a chunk can reach past the file's end
    size_t page_size;
    // A copy of the header's, which a forked child cannot trust while its parent goes on.
    struct record_chunk chunks[RECORD_CHUNK_LIMIT];
    uint32_t chunk_count;
    size_t used, touched;  // bytes of the last chunk
} space;

// A store to a page that a full disk has no room for raises SIGBUS. When the kernel does the first
// store on our behalf, it returns an error instead. This one adds 0 to the word, so a reader, or a
// kill, never finds anything there that is not the record's. It wakes nobody, as nobody waits.
static bool touch(uintptr_t page) {
    const int add_nothing = FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0);
    return KERNEL(futex, page, FUTEX_WAKE_OP_PRIVATE, 0, 0, page, add_nothing) >= 0;
}

static bool extend_file(void) {
    if (record->file_error) return false;
    uint64_t size = space.file_size * FILE_GROWTH_FACTOR;
    if (size > space.size_limit) size = space.size_limit;
    record->file_error = -record_growth_extend(space.path, size);
    if (!record->file_error) space.file_size = size;
    return !record->file_error;
}

static bool touch_up_to(const struct record_chunk *chunk, size_t size) {
    for (; space.in_file && space.touched < size; space.touched += space.page_size) {
        if (chunk->offset + space.touched >= space.file_size && !extend_file()) return false;
        if (!touch(chunk->address + space.touched)) return false;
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
    if (!space.in_file) return memory_map(size + space.page_size, PRIVATE_FLAGS, -1);
    return memory_stretch(last->address + last->size, size + space.page_size);
}

static bool grow(size_t needed) {
    const struct record_chunk *last = &space.chunks[space.chunk_count - 1];
    uint64_t offset = last->offset + last->size;
    uint64_t size = offset < CHUNK_SIZE_LIMIT ? offset : CHUNK_SIZE_LIMIT;
    if (size < needed) size = round_up(needed, space.page_size);
    if (size > space.size_limit - offset) size = space.size_limit - offset;
    if (size < needed && space.has_file_size_limit) record->file_error = EFBIG;
    if (size < needed || space.chunk_count == RECORD_CHUNK_LIMIT) return false;

    long address = map_after(last, size);
    if (address < 0) return false;
    add_chunk((struct record_chunk){.address = address, .offset = offset, .size = size});
    space.used = space.touched = 0;
    return true;
}

// A vfork child looks the same, but does no harm.
bool record_notice_intruder(void) {
    if (control_is_wiped_on_fork() || !record || KERNEL(getpid) == record->pid) return false;
    STORE(record->intruded, true);
    return true;
}

void *record_allocate(size_t size) {
    LOCK();
    if (record_notice_intruder()) return NULL;  // its parent hands out the same bytes
    size = round_up(size, RECORD_ALIGNMENT);
    bool has_room = size <= space.chunks[space.chunk_count - 1].size - space.used || grow(size);
    const struct record_chunk *chunk = &space.chunks[space.chunk_count - 1];
    if (!has_room || !touch_up_to(chunk, space.used + size)) {
        COUNT(record->shortages);
        return NULL;
    }
    space.used += size;
    PUBLISH(record->used_size, chunk->offset + space.used);
    return (void *)(chunk->address + space.used - size);
}

static long map_file(long descriptor, size_t size) {
    space.file_size = record_growth_first_size();
    if (space.file_size > space.size_limit) space.file_size = space.size_limit;
    long result = KERNEL(ftruncate, descriptor, space.file_size);
    if (result < 0) return result;
    long address = memory_map(size, MAP_SHARED, descriptor);
    if (address < 0) return address;
    // Reading ahead would fill memory with pages of zeros, and a core dump would do so to the disk.
    KERNEL(madvise, address, size, MADV_RANDOM);
    KERNEL(madvise, address, size, MADV_DONTDUMP);
    return address;
}

long record_create(long descriptor, const char *path, uint64_t size_limit) {
    space.path = path;
    space.in_file = descriptor >= 0;
    space.has_file_size_limit =
        size_limit < RECORD_SIZE_LIMIT && size_limit == record_growth_limit();
    space.page_size = kernel_page_size();
    space.size_limit = size_limit & ~(uint64_t)(space.page_size - 1);
    space.chunk_count = 0;
    space.touched = 0;
    space.used = round_up(sizeof *record, RECORD_ALIGNMENT);
    if (space.size_limit < RECORD_FIRST_CHUNK_SIZE) return -EFBIG;

    size_t size = RECORD_FIRST_CHUNK_SIZE + space.page_size;
    long address = space.in_file ? map_file(descriptor, size) : memory_map(size, PRIVATE_FLAGS, -1);
    if (address < 0) return address;
    struct record_chunk first = {.address = address, .size = RECORD_FIRST_CHUNK_SIZE};
    if (!touch_up_to(&first, space.used)) {
        KERNEL(munmap, address, size);
        return -ENOSPC;
    }
    record = (struct record_header *)address;
    record->used_size = space.used;
    add_chunk(first);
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
        KERNEL(mmap, space.chunks[i].address, space.chunks[i].size + spare, PROT_READ | PROT_WRITE,
               PRIVATE_FLAGS | MAP_FIXED, -1);
    }
    space.chunk_count = 0;
    record = NULL;
}

void *record_list_next(struct record_list *list, size_t item_size) {
    if (record_notice_intruder()) return NULL;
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
