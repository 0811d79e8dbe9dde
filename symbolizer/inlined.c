// Follows code to the functions that it was inlined from, or split off from.
#include "symbolizer/inlined.h"

#include "symbolizer/module.h"
#include "symbolizer/names.h"

size_t symbolizer_inlined(struct symbolizer_module *module, uint64_t offset,
                          struct inlined_frame frames[MOST_INLINED_FRAMES]) {
    struct source_index *sources = binary_sources(symbolizer_module_binary(module));
    uint64_t start = sources ? symbolizer_lookup_name(module, offset)->start : 0;
    return start ? source_index_inlined(sources, start, offset, frames) : 0;
}

static uint64_t distance(uint64_t one, uint64_t other) {
    return MAX(one, other) - MIN(one, other);
}

struct namesakes {
    uint64_t nearest;  // of several static functions, that of the same file; 0 for none
    bool are_several;
};

static struct namesakes find_namesakes(const struct symbol_table *table, const char *name,
                                       uint64_t offset) {
    const GArray *lists[] = {table->functions, table->aliases};
    struct namesakes found = {0};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            const struct function_symbol *each =
                &g_array_index(lists[list], struct function_symbol, i);
            if (strcmp(each->name, name) != 0) continue;
            found.are_several |= found.nearest && found.nearest != each->offset;
            if (!found.nearest || distance(each->offset, offset) < distance(found.nearest, offset))
                found.nearest = each->offset;
        }
    }
    return found;
}

// The functions whose name is that of the symbol at `start` up to `suffix`; none if it lacks that.
static struct namesakes find_stems(struct symbolizer_module *module, uint64_t start,
                                   const char *suffix) {
    const char *name = symbolizer_lookup_name(module, start)->linkage;
    const char *found = strstr(name, suffix);
    if (!found) return (struct namesakes){0};
    g_autofree char *stem = g_strndup(name, found - name);
    return find_namesakes(symbolizer_module_binary(module)->symbols, stem, start);
}

// Cold parts lie far from their functions, so only DWARF can tell namesakes apart. It is not read
// otherwise, as that takes a tenth of a second for the C library.
static uint64_t owner_of_cold_part(struct symbolizer_module *module, uint64_t start) {
    struct namesakes stems = find_stems(module, start, ".cold");
    if (stems.nearest && !stems.are_several) return stems.nearest;
    struct source_index *sources = binary_sources(symbolizer_module_binary(module));
    uint64_t entry = sources ? source_index_entry(sources, start) : 0;
    if (entry && entry != start) return entry;
    return stems.nearest ? stems.nearest : start;
}

uint64_t symbolizer_whole(struct symbolizer_module *module, uint64_t offset) {
    const struct symbol *symbol = symbolizer_lookup_name(module, offset);
    if (!symbol->start) return offset;
    if (!names_is_fragment(symbol->linkage)) return symbol->start;
    uint64_t start = symbol->start;
    if (strstr(symbol->linkage, ".cold")) start = owner_of_cold_part(module, start);
    uint64_t whole = find_stems(module, start, ".part.").nearest;
    return whole ? whole : start;
}

uint64_t symbolizer_emitted(struct symbolizer_module *module, const struct inlined_frame *frame) {
    struct binary *binary = symbolizer_module_binary(module);
    const char *linkage = NULL;
    uint64_t offset = source_index_emitted(binary_sources(binary), frame->origin, &linkage);
    // The linker may have kept another unit's copy.
    if (!offset && linkage) offset = find_namesakes(binary->symbols, linkage, 0).nearest;
    return offset ? symbolizer_whole(module, offset) : 0;
}
