// Private memory, taken straight from the kernel.
#include "preload/system/memory.h"

#include "preload/system/guard.h"

enum { CACHE_LINE_SIZE = 64, CHUNK_SIZE = 256 * 1024 };

static char *unused;
static size_t unused_size;
static uint64_t *shortage_count;

// What mremap adds is locked only if the page was. Only a locked page refuses this advice, so a
// program that locks nothing, and whose sandbox may not expect munlock, never sees that call.
long memory_stretch(uintptr_t page, size_t size) {
    size_t page_size = kernel_page_size();
    if (KERNEL(madvise, page, page_size, MADV_DONTNEED) == -EINVAL)
        KERNEL(munlock, page, page_size);
    return KERNEL(mremap, page, page_size, size, MREMAP_MAYMOVE);
}

long memory_map(size_t size, int flags, long descriptor) {
    long page = KERNEL(mmap, NULL, kernel_page_size(), PROT_READ | PROT_WRITE, flags, descriptor);
    if (page < 0) return page;
    long address = memory_stretch(page, size);
    if (address < 0) KERNEL(munmap, page, kernel_page_size());
    return address;
}

static void *map(size_t size) {
    long address = memory_map(size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (address < 0 && shortage_count) COUNT(*shortage_count);
    return address < 0 ? NULL : (void *)address;
}

void *memory_allocate(size_t size) {
    size = round_up(size, CACHE_LINE_SIZE);
    if (size >= CHUNK_SIZE / 4) return map(size);
    LOCK();
    if (size > unused_size) {
        char *chunk = map(CHUNK_SIZE);
        if (!chunk) return NULL;
        unused = chunk;
        unused_size = CHUNK_SIZE;
    }
    unused += size;
    unused_size -= size;
    return unused - size;
}

void *memory_allocate_to_fill(size_t size) {
    void *memory = memory_allocate(size);
    if (memory && size >= CHUNK_SIZE) KERNEL(madvise, memory, size, MADV_POPULATE_WRITE);
    return memory;
}

void memory_restart(uint64_t *shortages) {
    unused_size = 0;
    shortage_count = shortages;
}
