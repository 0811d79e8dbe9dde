// Finds the start and the frame of a function from its call of the entry hook.
#include "preload/unwind/fentry_site.h"

#include <string.h>

#include "preload/unwind/unwind_entry.h"

enum { CALL_SIZE = 5, PUSH_SIZE = 2, LANDING_PAD_SIZE = 4 };

struct frame_rule fentry_site_rule(const void *unwind_table, uintptr_t pc) {
    struct frame_rule rule = {.base = FRAME_FROM_SP, .offset = sizeof(void *)};
    struct unwind_entry entry;
    if (unwind_entry_find(unwind_table, pc - 1, &entry)) {
        rule.start = entry.start;
        rule.end = entry.end;
    }
    return rule;
}

uintptr_t fentry_site_function(const struct frame_rule *rule, uintptr_t pc) {
    if (rule->start) return rule->start;
    const uint8_t *start = (const uint8_t *)pc - CALL_SIZE;
    // A call through the GOT is a byte longer. A linker that makes it direct pads it with a prefix.
    if (start[0] == 0x15 || start[-1] == 0x67 || start[-1] == 0x40) start--;
    if (fentry_site_pushes_chain(pc)) start -= PUSH_SIZE;
    bool has_landing_pad = !memcmp(start - LANDING_PAD_SIZE, "\xf3\x0f\x1e\xfa", LANDING_PAD_SIZE);
    return (uintptr_t)start - (has_landing_pad ? LANDING_PAD_SIZE : 0);
}
