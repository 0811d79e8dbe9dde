// A hook in a function's own code was given a return address in its caller. One in inlined code was
// given that of the code around it, and DWARF tells what the function was inlined into.
#include "report/record/callers.h"

#include "symbolizer/inlined.h"

// An edge of the record.
struct place {
    struct record_call_place at;
    uint32_t callee;    // its number in the record
    bool is_inlined;    // then these two are set:
    size_t own_frames;  // how many of the frames at its hook are not its callers'
    bool is_doubtful;   // none of those frames is its own
    uint32_t caller;    // the profile's id, once known
};

struct callers {
    struct catalog *catalog;
    bool inherits_inlined_calls;
    GArray *places;  // struct place, by the edge's number less one
    // These two lead to a function's number in the record. The hooks have told what the code is,
    // which its name would not: the row may be that of a copy in another module.
    GHashTable *by_origin;  // of a struct inlined_frame
    GHashTable *by_symbol;  // the struct symbol at the start of its own code
    GHashTable *modules;    // those with inlined hooks, or that may have, to their numbers
    GHashTable *doubtful;   // a set of modules
};

// Of the function whose call returns to `offset`. `unwind_start` is what the record says, or 0.
static uint64_t start_before(struct symbolizer_module *module, uint64_t offset,
                             uint64_t unwind_start) {
    if (symbolizer_lookup_name(module, offset - 1)->start)
        return symbolizer_whole(module, offset - 1);
    // A signal handler and a coroutine return to the very start of a function, which made no call.
    return unwind_start && unwind_start != offset - 1 ? unwind_start : offset;
}

// As `parse.constprop.0` is of `parse`, and `sum.avx2` of `sum`.
static bool is_copy_of(const struct symbol *host, const struct symbol *callee) {
    size_t length = strcspn(host->linkage, ".");
    return length && length == strcspn(callee->linkage, ".") &&
           strncmp(host->linkage, callee->linkage, length) == 0;
}

// Optimisation can merge the code of two inlined calls, which DWARF then gives to only one.
static bool can_be(const struct inlined_frame *frame, const struct symbol *callee) {
    return !frame->line || !callee->line || frame->line == callee->line;
}

static void examine(struct callers *callers, struct place *place) {
    struct symbolizer_module *module = catalog_module(callers->catalog, place->at.hook_module);
    if (!module || !place->at.may_be_inlined) return;
    const struct symbol *callee = catalog_symbol(callers->catalog, place->callee);
    if (!callee) return;
    struct inlined_frame frames[MOST_INLINED_FRAMES];
    size_t count = symbolizer_inlined(module, place->at.hook_offset - 1, frames);
    const struct symbol *host = symbolizer_lookup_name(
        module, start_before(module, place->at.hook_offset, place->at.hook_start));
    size_t own = 0;
    while (own < count && !can_be(&frames[own], callee)) own++;
    void *number = GUINT_TO_POINTER(place->callee);
    bool is_elsewhere = place->at.hook_start ? place->at.seems_inlined : host->start != 0;
    if (own == count && (!is_elsewhere || is_copy_of(host, callee))) {
        g_hash_table_insert(callers->by_symbol, (void *)host, number);
        return;
    }
    place->is_inlined = true;
    place->is_doubtful = own == count;
    place->own_frames = own < count ? own + 1 : 0;
    if (own < count) g_hash_table_insert(callers->by_origin, (void *)frames[own].origin, number);
    g_hash_table_insert(callers->modules, module, GUINT_TO_POINTER(place->at.hook_module));
}

static struct place read_place(struct callers *callers, struct record_file *file, uint32_t number) {
    struct record_edge edge = catalog_record_edge(callers->catalog, number);
    const struct record_call_place *at = record_file_at(file, edge.place, sizeof *at);
    struct place place = {.callee = edge.callee};
    if (!at) return place;
    place.at = *at;
    examine(callers, &place);
    // The calls that were open at the fork have left no place in this record.
    struct symbolizer_module *from = catalog_module(callers->catalog, place.at.return_module);
    if (callers->inherits_inlined_calls && place.at.return_module == place.at.hook_module && from)
        g_hash_table_insert(callers->modules, from, GUINT_TO_POINTER(place.at.return_module));
    return place;
}

struct callers *callers_new(struct catalog *catalog, struct record_file *file) {
    if (file->header->clock != RECORD_CLOCK_FAST) return NULL;
    struct callers *callers = g_new(struct callers, 1);
    *callers = (struct callers){
        .catalog = catalog,
        .inherits_inlined_calls = file->header->inherits_inlined_calls,
        .places = g_array_new(FALSE, FALSE, sizeof(struct place)),
        .by_origin = g_hash_table_new(NULL, NULL),
        .by_symbol = g_hash_table_new(NULL, NULL),
        .modules = g_hash_table_new(NULL, NULL),
        .doubtful = g_hash_table_new(NULL, NULL),
    };
    for (uint32_t number = 1; number <= catalog_edge_count(catalog) && !file->damaged; number++) {
        struct place place = read_place(callers, file, number);
        g_array_append_val(callers->places, place);
    }
    return callers;
}

void callers_free(struct callers *callers) {
    if (!callers) return;
    g_array_unref(callers->places);
    g_hash_table_unref(callers->by_origin);
    g_hash_table_unref(callers->by_symbol);
    g_hash_table_unref(callers->modules);
    g_hash_table_unref(callers->doubtful);
    g_free(callers);
}

static uint32_t number_for(GHashTable *table, const void *key) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(table, key));
}

// NO_FUNCTION for one without hooks.
static uint32_t inlined_function(struct callers *callers, struct symbolizer_module *module,
                                 const struct inlined_frame *frame) {
    uint32_t number = number_for(callers->by_origin, frame->origin);
    if (number) return catalog_function(callers->catalog, number);
    // A function with hooks is always emitted too, since they are given its address.
    uint64_t offset = callers->inherits_inlined_calls ? symbolizer_emitted(module, frame) : 0;
    if (!offset) return NO_FUNCTION;
    return catalog_function_at(callers->catalog, number_for(callers->modules, module), offset);
}

// The innermost with hooks, once `skipped` frames are left out; NO_FUNCTION if there is none.
static uint32_t inlined_at(struct callers *callers, struct symbolizer_module *module,
                           uint64_t offset, size_t skipped) {
    if (!g_hash_table_contains(callers->modules, module)) return NO_FUNCTION;
    struct inlined_frame frames[MOST_INLINED_FRAMES];
    size_t count = symbolizer_inlined(module, offset, frames);
    uint32_t id = NO_FUNCTION;
    for (size_t i = skipped; i < count && id == NO_FUNCTION; i++)
        id = inlined_function(callers, module, &frames[i]);
    return id;
}

static uint32_t find_caller(struct callers *callers, const struct place *place) {
    const struct record_call_place *at = &place->at;
    uint32_t module_number = place->is_inlined ? at->hook_module : at->return_module;
    uint64_t offset = place->is_inlined ? at->hook_offset : at->return_offset;
    struct symbolizer_module *module = catalog_module(callers->catalog, module_number);
    if (!module || !offset) return NO_FUNCTION;
    uint32_t id = inlined_at(callers, module, offset - 1, place->own_frames);
    if (id != NO_FUNCTION) return id;
    uint64_t start =
        start_before(module, offset, place->is_inlined ? at->hook_start : at->return_start);
    uint32_t number = number_for(callers->by_symbol, symbolizer_lookup_name(module, start));
    return number ? catalog_function(callers->catalog, number)
                  : catalog_function_at(callers->catalog, module_number, start);
}

uint32_t callers_find(struct callers *callers, uint32_t edge) {
    if (edge - 1 >= callers->places->len) return NO_FUNCTION;
    struct place *place = &g_array_index(callers->places, struct place, edge - 1);
    if (place->caller) return place->caller;
    if (place->is_doubtful)
        g_hash_table_add(callers->doubtful,
                         catalog_module(callers->catalog, place->at.hook_module));
    place->caller = find_caller(callers, place);
    return place->caller;
}

void callers_warn(const struct callers *callers, struct profile *profile) {
    GHashTableIter modules;
    g_hash_table_iter_init(&modules, callers->doubtful);
    for (void *module; g_hash_table_iter_next(&modules, &module, NULL);) {
        profile_warn(profile, WARNING_DOUBTFUL_CALLERS,
                     "In %s, debug information does not show where some functions with hooks were "
                     "inlined, so callers are doubtful; counts are exact. Build with the flags "
                     "that `callprof flags --after-inlining` prints.",
                     symbolizer_module_name(module));
    }
}
