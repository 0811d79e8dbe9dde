// Decodes one copy of the bytes, so that those which are checked later are those that were judged.
#include "preload/counting/function_entry.h"

#include "preload/counting/shortcut_rooms.h"
#include "preload/shared/processor.h"
#include "preload/throttle/instructions.h"

#if HAS_SHORTCUTS

enum { ENDBR64_SIZE = 4, LONGEST_ENTRY = ENDBR64_SIZE + SLOT_SIZE, NO_OPERATION = 0x90 };

// As instruction_size_of_stub_call, for the jump that has taken the place of such a call.
static size_t size_of_jump_to_shortcut(uintptr_t site, const uint8_t *copy_end) {
    if (copy_end[-RELATIVE_SIZE] != JUMP_RELATIVE) return 0;
    const struct shortcut *shortcut = shortcut_rooms_find(named_address(site, copy_end));
    return shortcut && shortcut->site == site ? RELATIVE_SIZE : 0;
}

bool function_entry_read(uintptr_t start, uintptr_t site, struct function_entry *entry) {
    uint8_t copy[1 + LONGEST_ENTRY] = {0};  // the decoder may look at a byte before the call
    uint8_t *code = copy + 1;
    size_t size = site - start;
    if (size < RELATIVE_SIZE || size > LONGEST_ENTRY || !read_safely(start, code, size))
        return false;
    size_t call_size = instruction_size_of_stub_call(site, code + size);
    if (!call_size) call_size = size_of_jump_to_shortcut(site, code + size);
    if (!call_size) return false;

    bool has_endbr64 = memcmp(code, "\xf3\x0f\x1e\xfa", ENDBR64_SIZE) == 0;
    size_t lead_in = has_endbr64 ? ENDBR64_SIZE : 0;
    // A linker that shortens the call pads it with one of these.
    lead_in += code[lead_in] == HARMLESS_PREFIX || code[lead_in] == NO_OPERATION;
    if (lead_in + call_size != size) return false;

    *entry = (struct function_entry){.start = start, .site = site, .has_endbr64 = has_endbr64};
    memcpy(entry->words, code, sizeof entry->words);
    return true;
}

#endif
