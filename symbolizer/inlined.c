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

// Of several static functions with one name, the nearest is that of the same file. 0 for none.
static uint64_t find_nearest(const struct symbol_table *table, const char *name, uint64_t offset) {
    const GArray *lists[] = {table->functions, table->aliases};
    uint64_t best = 0;
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            const struct function_symbol *each =
                &g_array_index(lists[list], struct function_symbol, i);
            if (strcmp(each->name, name) != 0) continue;
            if (!best || distance(each->offset, offset) < distance(best, offset))
                best = each->offset;
        }
    }
    return best;
}

// `start` is that of a symbol which has `suffix` in its name, or else it is returned.
static uint64_t without_suffix(struct symbolizer_module *module, uint64_t start,
                               const char *suffix) {
    const char *name = symbolizer_lookup_name(module, start)->linkage;
    const char *found = strstr(name, suffix);
    if (!found) return start;
    g_autofree char *stem = g_strndup(name, found - name);
    uint64_t whole = find_nearest(symbolizer_module_binary(module)->symbols, stem, start);
    return whole ? whole : start;
}

uint64_t symbolizer_whole(struct symbolizer_module *module, uint64_t offset) {
    const struct symbol *symbol = symbolizer_lookup_name(module, offset);
    if (!symbol->start) return offset;
    if (!names_is_fragment(symbol->linkage)) return symbol->start;
    // Cold parts lie far from their functions, so only DWARF can tell namesakes apart.
    struct source_index *sources = binary_sources(symbolizer_module_binary(module));
    uint64_t start = sources ? source_index_entry(sources, symbol->start) : 0;
    if (!start) start = symbol->start;
    return without_suffix(module, without_suffix(module, start, ".cold"), ".part.");
}

uint64_t symbolizer_emitted(struct symbolizer_module *module, const struct inlined_frame *frame) {
    struct binary *binary = symbolizer_module_binary(module);
    const char *linkage = NULL;
    uint64_t offset = source_index_emitted(binary_sources(binary), frame->origin, &linkage);
    // The linker may have kept another unit's copy.
    if (!offset && linkage) offset = find_nearest(binary->symbols, linkage, 0);
    return offset ? symbolizer_whole(module, offset) : 0;
}
