// Maps copies of an empty stretch of the library's own code. Unlike anonymous memory, a copy still
// has the library's name, so the sampler knows its samples for those of the hooks.
#include "preload/counting/shortcut_rooms.h"

#include <string.h>

#include "preload/system/kernel.h"

#if HAS_SHORTCUTS

enum { PAGE_BYTES = 4096, ROOM_SIZE = 16384, MOST_ROOMS = 128 };

__asm__(
    ".pushsection .text.shortcuts, \"ax\"\n.balign 4096\n.type empty_room, @function\n"
    "empty_room:\n.fill 16384, 1, 0xcc\n.size empty_room, . - empty_room\n.popsection");
extern const uint8_t empty_room[ROOM_SIZE] __attribute__((visibility("hidden")));

static struct room { uintptr_t start, used; } rooms[MOST_ROOMS];
static uint32_t room_count;
static uintptr_t writable_page;  // or 0

static bool is_in_reach(uintptr_t start, uintptr_t pc) {
    return (start < pc ? pc - start : start - pc) < INT32_MAX - ROOM_SIZE;
}

// Where no program can count on free memory, or 0. That is just below a module whose place was
// chosen at random. A program at a fixed address may have plans for all around it, except for the
// gap of random length before its heap.
static uintptr_t place_near(const struct record_module *module) {
    uintptr_t distance = (room_count + 1UL) * ROOM_SIZE;
    if (module->bias)
        return excess_of(module->start, distance + ROOM_SIZE) & -(uintptr_t)PAGE_BYTES;
    uintptr_t end = round_up(module->end + distance, PAGE_BYTES);
    return end <= (uintptr_t)KERNEL(brk, 0) ? end - ROOM_SIZE : 0;
}

// The place is only a wish, so nothing is mapped over. Linux refuses before version 5.13.
static struct room *add_room(const struct site *site) {
    uintptr_t wish = room_count < MOST_ROOMS ? place_near(site->module->record) : 0;
    if (!wish) return NULL;
    long start =
        KERNEL(mremap, empty_room, ROOM_SIZE, ROOM_SIZE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, wish);
    if (start < 0) return NULL;
    if (!is_in_reach(start, site->pc)) {
        KERNEL(munmap, start, ROOM_SIZE);
        return NULL;
    }
    struct room *room = &rooms[room_count];
    *room = (struct room){start, 0};
    PUBLISH(room_count, room_count + 1);
    return room;
}

uintptr_t shortcut_rooms_take(const struct site *site) {
    struct room *room = rooms, *end = rooms + room_count;
    while (room < end && (room->used == ROOM_SIZE || !is_in_reach(room->start, site->pc))) room++;
    if (room == end) room = add_room(site);
    if (!room) return 0;
    room->used += SHORTCUT_SIZE;
    return room->start + room->used - SHORTCUT_SIZE;
}

void shortcut_rooms_seal(void) {
    uintptr_t page = writable_page;
    writable_page = 0;  // first, in case another thread forks
    if (page) KERNEL(mprotect, page, PAGE_BYTES, PROT_READ | PROT_EXEC);
}

// The page stays executable, for the threads that are in its other shortcuts.
bool shortcut_rooms_store(uintptr_t address, const struct shortcut *shortcut) {
    uintptr_t page = kernel_page_of(address);
    if (page != writable_page) {
        shortcut_rooms_seal();
        if (KERNEL(mprotect, page, PAGE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) < 0)
            return false;
        writable_page = page;
    }
    memcpy((void *)address, shortcut, sizeof *shortcut);
    return true;
}

const struct shortcut *shortcut_rooms_find(uintptr_t address) {
    for (uint32_t i = ACQUIRE(room_count); i-- > 0;) {
        if (address - rooms[i].start >= ROOM_SIZE) continue;
        const struct shortcut *shortcut = (const struct shortcut *)shortcut_start(address);
        return shortcut->mark == SHORTCUT_MARK ? shortcut : NULL;
    }
    return NULL;
}

#endif
