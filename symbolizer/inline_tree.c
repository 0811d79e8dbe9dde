// Flattens a function's inlined calls into a list of address ranges. dwarf_getscopes would read the
// whole unit again for each address.
#include "symbolizer/inline_tree.h"

#include <dwarf.h>

#include "symbolizer/scopes.h"

// A call's ranges come before those of the calls inside it.
struct inlined_range {
    uint64_t start, end;
    struct inlined_frame frame;
    unsigned level;  // how many inlined calls enclose it
};

Dwarf_Die inline_tree_origin(Dwarf_Die *function) {
    Dwarf_Die origin = *function, next;
    Dwarf_Attribute attribute;
    for (int i = 0; i < MAX_NESTING; i++) {
        if (!dwarf_formref_die(dwarf_attr(&origin, DW_AT_abstract_origin, &attribute), &next))
            break;
        origin = next;
    }
    return origin;
}

static void add_call(GArray *tree, Dwarf_Die *call, unsigned level) {
    Dwarf_Die origin = inline_tree_origin(call);
    int line = 0;
    dwarf_decl_line(&origin, &line);
    struct inlined_range range = {.frame = {origin.addr, MAX(line, 0)}, .level = level};
    Dwarf_Addr base = 0;
    for (ptrdiff_t next = 0;
         (next = dwarf_ranges(call, next, &base, &range.start, &range.end)) > 0;) {
        g_array_append_val(tree, range);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_NESTING
static void add_calls(GArray *tree, Dwarf_Die *parent, unsigned level, int depth) {
    Dwarf_Die child;
    if (depth > 2 * MAX_NESTING || dwarf_child(parent, &child) != 0) return;
    do {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_lexical_block) add_calls(tree, &child, level, depth + 1);
        if (tag != DW_TAG_inlined_subroutine) continue;
        add_call(tree, &child, level);
        add_calls(tree, &child, level + 1, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

GArray *inline_tree_read(Dwarf_Die *function) {
    GArray *tree = g_array_new(FALSE, FALSE, sizeof(struct inlined_range));
    add_calls(tree, function, 0, 0);
    return tree;
}

// Going backwards, the innermost call comes first, and then each one that encloses it.
size_t inline_tree_find(const GArray *tree, uint64_t offset,
                        struct inlined_frame frames[MOST_INLINED_FRAMES]) {
    size_t count = 0;
    unsigned level = UINT_MAX;
    for (guint i = tree->len; i-- > 0 && level > 0 && count < MOST_INLINED_FRAMES;) {
        const struct inlined_range *range = &g_array_index(tree, struct inlined_range, i);
        bool encloses = count || (offset >= range->start && offset < range->end);
        if (!encloses || range->level >= level) continue;
        frames[count++] = range->frame;
        level = range->level;
    }
    return count;
}
