// Copies a piece of the stack into the record. Unwinding it is left to another process: libunwind
// keeps descriptors and takes over exceptions in the one that loads it.
#include "preload/stack/saved_stack.h"

#include <dlfcn.h>
#include <string.h>

#include "preload/process/record.h"
#include "preload/system/guard.h"

enum {
    STACK_SIZE_LIMIT = 16 * 1024,  // a signal frame with AVX-512 state alone takes over 3 KB
    OUTERMOST_SIZE = 4096,         // when there is no caller to say where to stop
    TOTAL_SIZE_LIMIT = 16 << 20,
    SMALLEST_PAGE_SIZE = 4096,
};

static size_t total_size;

static size_t readable_size(uintptr_t start, size_t wanted) {
    // The word just below `start` is in the running function's frame.
    uintptr_t end = round_up(start, SMALLEST_PAGE_SIZE);
    while (end < start + wanted && kernel_can_read(end)) end += SMALLEST_PAGE_SIZE;
    return end - start < wanted ? end - start : wanted;
}

static void note_module(struct record_saved_stack *saved, uintptr_t address) {
    struct dl_find_object object;
    if (saved->module_count == RECORD_STACK_MODULE_LIMIT ||
        _dl_find_object((void *)address, &object) != 0) {
        return;
    }
    const struct module *module = module_at(address);
    for (uint32_t i = 0; module && i < saved->module_count; i++) {
        if (saved->modules[i] == module->id) return;
    }
    if (module) saved->modules[saved->module_count++] = module->id;
}

// Any word may be a return address. Those that are not cost only a module noted for nothing.
static void note_modules(struct record_saved_stack *saved) {
    const uint64_t signature_bits = UINT64_C(0xffff) << 48;
    const uint64_t *words = (const uint64_t *)saved->bytes;
    note_module(saved, saved->ip);
    for (size_t i = 0; i < saved->size / sizeof *words; i++) {
        if (words[i] >= SMALLEST_PAGE_SIZE) note_module(saved, words[i] & ~signature_bits);
    }
}

static size_t wanted_size(const struct frame *caller, uintptr_t start, enum relation relation) {
    if (caller->link == &root_link) return OUTERMOST_SIZE;
    if (relation == RELATION_OTHER_STACK) return STACK_SIZE_LIMIT;
    // With a hook after inlining, the word there is the caller's return address. Unwinding past it
    // shows that a frame of a cold part of the caller's code is the caller's too.
    size_t distance = caller->sp > start ? caller->sp + sizeof(void *) - start : 0;
    return distance < STACK_SIZE_LIMIT ? distance : STACK_SIZE_LIMIT;
}

const struct record_saved_stack *saved_stack_take(const struct new_call *call, uintptr_t fp,
                                                  enum relation relation) {
    const struct frame_rule *rule = &call->site->rule;
    if (rule->base == FRAME_GUESSED) return NULL;
    const struct frame *caller = thread.top;
    size_t size = readable_size(call->address, wanted_size(caller, call->address, relation));
    LOCK();
    if (size == 0 || total_size + size > TOTAL_SIZE_LIMIT) return NULL;
    struct record_saved_stack *saved = record_allocate(sizeof *saved + size);
    if (!saved) return NULL;
    total_size += size;

    // Unwinding starts in the frame that made the call, however large the callee's is.
    saved->ip = call->return_address;
    saved->sp = call->address;
    saved->fp = rule->base == FRAME_STORED_AT_FP ? *(const uintptr_t *)fp
                : rule->saved_fp_offset
                    ? *(const uintptr_t *)(call->address + rule->saved_fp_offset)
                    : fp;
    saved->caller_start = caller->link->site->rule.start;
    saved->caller_end = caller->link->site->rule.end;
    saved->caller_sp = relation == RELATION_INDIRECT ? caller->sp : 0;
    saved->size = size;
    memcpy(saved->bytes, (const void *)call->address, size);
    note_modules(saved);
    return saved;
}
