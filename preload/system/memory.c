// Private memory, taken straight from the kernel.
#include "preload/system/memory.h"

#include "preload/system/guard.h"

enum { CACHE_LINE_SIZE = 64, CHUNK_SIZE = 256 * 1024 };

static char *unused;
static size_t unused_size;
static uint64_t *shortage_count;

static void *map(size_t size) {
    long address =
        KERNEL(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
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

void memory_restart(uint64_t *shortages) {
    unused_size = 0;
    shortage_count = shortages;
}
