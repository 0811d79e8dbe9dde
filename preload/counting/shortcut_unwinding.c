// Answers for shortcuts when libgcc asks the loader for the unwind table of an address.
#include "preload/counting/shortcut_unwinding.h"

#include <dlfcn.h>
#include <stddef.h>

#include "preload/counting/shortcut_rooms.h"
#include "preload/shared/processor.h"
#include "preload/system/loader_list.h"
#include "preload/system/text.h"

#if HAS_SHORTCUTS

enum { TABLE_SIZE = 128 };

_Static_assert(offsetof(struct shortcut, site) == 104 && SHORTCUT_SIZE == 128,
               "the tables have these numbers");

// One for each number of pushed words: a .eh_frame_hdr with no index, and a .eh_frame whose only
// description fits a shortcut at any address.
__asm__(
    ".pushsection .rodata\n"
    ".balign 128\n"
    "unwind_tables:\n"
    ".irp pushed_bytes, 0, 8, 16\n"
    "    .byte 1, 0x1b, 0xff, 0xff\n"  // the version, and the encodings of pointer, count and index
    "    .long 1f - .\n"
    "1:  .long 2f - . - 4, 0\n"              // the common entry's length and mark
    "    .byte 1, 0, 1, 0x78, 16\n"          // its version and factors; returns go by register 16
    "    .byte 0x0c, 7, \\pushed_bytes\n"    // DW_CFA_def_cfa: from rsp
    "    .byte 0x16, 16, 8\n"                // DW_CFA_val_expression, of 8 bytes:
    "    .byte 0x80, 0, 0x09, -128, 0x1a\n"  // rip, rounded down to the shortcut's start,
    "    .byte 0x23, 104, 0x06\n"            // and then the word at the offset of `site`
    "    .balign 8, 0\n"
    "2:  .long 3f - . - 4\n"  // the description's length, its common entry and its addresses
    "    .long . - 1b\n"
    "    .quad 1, 1 << 62\n"
    "3:  .long 0\n"
    "    .balign 128\n"
    ".endr\n"
    ".popsection");
extern const uint8_t unwind_tables[][TABLE_SIZE] __attribute__((visibility("hidden")));

// Another library's constructor can run before ours, and throw.
static int ask_loader(void *address, struct dl_find_object *result) {
    static __typeof__(_dl_find_object) *next;
    if (!LOAD(next)) STORE(next, loader_list_next_definition("_dl_find_object"));
    return LOAD(next) ? LOAD(next)(address, result) : -1;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
EXPORT int _dl_find_object(void *address, struct dl_find_object *result) {
    if (ask_loader(address, result) == 0) return 0;
    const struct shortcut *shortcut = shortcut_rooms_find((uintptr_t)address);
    if (!shortcut || ask_loader((void *)shortcut->site, result) != 0) return -1;
    result->dlfo_map_start = (void *)shortcut;
    result->dlfo_map_end = (void *)(shortcut + 1);
    result->dlfo_eh_frame =
        (void *)unwind_tables[shortcut_pushed_words(shortcut, (uintptr_t)address)];
    return 0;
}

static const char *file_name(const char *path) {
    const char *name = path;
    for (; *path; path++) {
        if (*path == '/') name = path + 1;
    }
    return name;
}

// libunwind, LLVM's library of that name and an older libgcc go through the loader's list instead,
// and any module may have one linked in. libgfortran does so only to name what libgcc has found.
static bool may_have_other_unwinder(const struct link_map *module) {
    return loader_list_imports(module, "dl_iterate_phdr") &&
           !loader_list_imports(module, "_dl_find_object") &&
           !text_after(file_name(module->l_name), "libgfortran");
}

bool shortcuts_can_be_unwound(void) {
    const struct link_map *module = loader_list_first();
    while (module && !may_have_other_unwinder(module)) module = module->l_next;
    return !module;
}

#endif
