// Trims a stack at both ends, and lists the functions of what is left.
#include "report/sampling/chain.h"

static enum code_role role_at(const struct stack *stack, uint32_t frame, struct namer *namer) {
    return namer_meaning(namer, stack->sites[frame])->role;
}

// The first frame from `frame` outwards that is the program's or a hook's; the depth if none is.
static uint32_t skip_runtime(const struct stack *stack, uint32_t frame, struct namer *namer) {
    while (frame < stack->depth && role_at(stack, frame, namer) != CODE_OF_PROGRAM &&
           role_at(stack, frame, namer) != CODE_OF_HOOKS) {
        frame++;
    }
    return frame;
}

// How many frames are left without those that lead up to `main` or a thread's function, which hooks
// do not show as callers either. They stay if the stack has nothing else.
static uint32_t depth_without_start(const struct stack *stack, struct namer *namer) {
    if (stack->is_cut) return stack->depth;
    for (uint32_t depth = stack->depth - 1; depth > 0; depth--) {
        const struct meaning *meaning = namer_meaning(namer, stack->sites[depth - 1]);
        if (meaning->role == CODE_OF_PROGRAM && !meaning->starts_threads) return depth;
    }
    return stack->depth;
}

static void add_marked_row(struct chain *chain, struct namer *namer, enum marked_row row) {
    uint32_t id = namer_marked_row(namer, row);
    g_array_append_val(chain->functions, id);
    chain->site = NULL;
}

static void add_frames(struct chain *chain, const struct stack *stack, uint32_t first, uint32_t end,
                       struct namer *namer) {
    chain->is_cut = stack->is_cut;
    if (stack->is_cut) add_marked_row(chain, namer, ROW_CUT_STACK);
    struct code_site *last = NULL;
    for (uint32_t frame = end; frame-- > first;) {
        const struct meaning *meaning = namer_meaning(namer, stack->sites[frame]);
        for (uint32_t i = meaning->count; i-- > 0;) {
            g_array_append_val(chain->functions, meaning->functions[i]);
            last = stack->sites[frame];
        }
    }
    if (last) namer_meaning_with_line(namer, last);
    chain->site = last;
}

void chain_find(struct chain *chain, const struct stretch *stretch, struct namer *namer) {
    *chain = (struct chain){.functions = g_array_set_size(chain->functions, 0)};
    const struct stack *stack = stretch->stack;
    if (stack) {
        uint32_t end = depth_without_start(stack, namer);
        uint32_t own = skip_runtime(stack, 0, namer);
        chain->is_overhead = own < stack->depth && role_at(stack, own, namer) == CODE_OF_HOOKS;
        if (chain->is_overhead) return;
        // Every wait ends in one of a few functions of the C library, whose names say little.
        bool skips = stretch->activity == ACTIVITY_BLOCKED && own < end &&
                     (stack->is_cut || end < stack->depth);
        add_frames(chain, stack, skips ? own : 0, end, namer);
    }
    if (stretch->activity == ACTIVITY_KERNEL) {
        add_marked_row(chain, namer, ROW_KERNEL);
    } else if (!chain->site) {
        add_marked_row(chain, namer, ROW_UNKNOWN);
    }
}
