// Names a record's functions, and the uninstrumented frames between them.
#include "report/record/catalog.h"

#include "report/record/callers.h"
#include "symbolizer/coroutine_names.h"
#include "symbolizer/unwind.h"

enum { VIA_FRAME_LIMIT = 128, MOST_FOLDED_ROWS_SHOWN = 10 };

struct module {
    struct mapped_module mapped;
    char *build_id;
    bool has_hooks;
    bool lacks_names, named;
    const char *coroutine;  // one of clang's that was called
    bool ran_coroutine_body;
    GPtrArray *folded;  // const char *: for each row that stands for several functions, their names
};

struct catalog {
    struct record_file *file;
    struct profile *profile;
    GArray *modules;    // struct module
    GArray *functions;  // struct record_function
    GArray *edges;      // struct record_edge, whose saved stack is cleared once it has been used
    uint32_t *ids;      // of the functions in the profile; NO_FUNCTION until named
    struct callers *callers;
};

struct module_identity catalog_identity(const char *path, const struct record_file_identity *file) {
    return (struct module_identity){
        .path = path,
        .build_id = file->build_id,
        .build_id_size = MIN(file->build_id_size, RECORD_BUILD_ID_SIZE),
        .file_size = file->size,
        .modified_ns = file->modified_ns,
    };
}

static struct module open_module(struct record_file *file, const char *root,
                                 struct symbolizer *symbolizer, const struct record_module *entry) {
    g_autofree char *own_path = record_file_text(file, entry->path);
    g_autofree char *path = g_strconcat(root && *own_path ? root : "", own_path, NULL);
    struct module_identity identity = catalog_identity(path, &entry->identity);
    GString *build_id = g_string_new("");
    for (size_t i = 0; i < identity.build_id_size; i++) {
        g_string_append_printf(build_id, "%02x", identity.build_id[i]);
    }
    return (struct module){
        .mapped = {symbolizer_open(symbolizer, &identity), entry->bias, entry->start, entry->end},
        .build_id = g_string_free(build_id, FALSE),
        .has_hooks = entry->has_hooks,
        .folded = g_ptr_array_new(),
    };
}

struct catalog *catalog_new(struct record_file *file, const char *root,
                            struct symbolizer *symbolizer, struct profile *profile) {
    const struct record_header *header = file->header;
    struct catalog *catalog = g_new0(struct catalog, 1);
    catalog->file = file;
    catalog->profile = profile;
    // Each of the three lists refers to the next.
    catalog->edges = record_file_copy(file, &header->edges, sizeof(struct record_edge), NULL);
    catalog->functions =
        record_file_copy(file, &header->functions, sizeof(struct record_function), NULL);
    g_autoptr(GArray) entries =
        record_file_copy(file, &header->modules, sizeof(struct record_module), NULL);
    catalog->ids = g_new0(uint32_t, catalog->functions->len);
    catalog->modules = g_array_new(FALSE, FALSE, sizeof(struct module));
    for (guint i = 0; i < entries->len && !file->damaged; i++) {
        struct module module =
            open_module(file, root, symbolizer, &g_array_index(entries, struct record_module, i));
        g_array_append_val(catalog->modules, module);
    }
    catalog->callers = callers_new(catalog, file);
    return catalog;
}

void catalog_free(struct catalog *catalog) {
    for (guint i = 0; i < catalog->modules->len; i++) {
        g_free(g_array_index(catalog->modules, struct module, i).build_id);
        g_ptr_array_unref(g_array_index(catalog->modules, struct module, i).folded);
    }
    g_array_unref(catalog->modules);
    g_array_unref(catalog->functions);
    g_array_unref(catalog->edges);
    callers_free(catalog->callers);
    g_free(catalog->ids);
    g_free(catalog);
}

static void *numbered(struct catalog *catalog, GArray *list, uint32_t number) {
    if (number >= 1 && number <= list->len) {
        return list->data + (size_t)(number - 1) * g_array_get_element_size(list);
    }
    catalog->file->damaged = true;
    return NULL;
}

// When a non-PIE program takes a library function's address, the hooks are given its own stub.
static void follow_stub(struct catalog *catalog, const char *linkage, struct module **module,
                        uint64_t *offset) {
    for (guint i = 0; i < catalog->modules->len; i++) {
        struct module *other = &g_array_index(catalog->modules, struct module, i);
        if (other->has_hooks && symbolizer_find_export(other->mapped.module, linkage, offset)) {
            *module = other;
            return;
        }
    }
}

static uint32_t add_function(struct catalog *catalog, const struct module *module, uint64_t offset,
                             const struct symbol *symbol, bool throttled) {
    struct function function = {
        .func = symbol->func,
        .signature = symbol->signature,
        .linkage = symbol->linkage,
        .file = symbol->file,
        .line = symbol->line,
        .module = symbolizer_module_name(module->mapped.module),
        .build_id = module->build_id,
        .offset = offset,
        .throttled = throttled,
    };
    return profile_add_function(catalog->profile, &function);
}

static void note_coroutine(struct module *module, const struct symbol *symbol) {
    g_autofree char *whole = coroutine_of_func(symbol->func);
    module->ran_coroutine_body |= whole != NULL;
    if (!module->coroutine && symbolizer_is_clang_coroutine(module->mapped.module, symbol->linkage))
        module->coroutine = symbol->func;
}

static uint32_t name_function(struct catalog *catalog, const struct record_function *entry) {
    struct module *module = numbered(catalog, catalog->modules, entry->module);
    if (!module) return NO_FUNCTION;
    uint64_t offset = symbolizer_original(module->mapped.module, entry->offset);
    const struct symbol *symbol = symbolizer_lookup(module->mapped.module, offset);
    if (symbol->is_plt_stub) {
        follow_stub(catalog, symbol->linkage, &module, &offset);
        symbol = symbolizer_lookup(module->mapped.module, offset);
    }
    module->named = true;
    note_coroutine(module, symbol);
    module->lacks_names |= !symbol->linkage[0];
    const char *folded = symbolizer_folded(module->mapped.module, offset);
    if (folded) g_ptr_array_add(module->folded, (char *)folded);
    return add_function(catalog, module, offset, symbol, entry->throttled);
}

uint32_t catalog_function(struct catalog *catalog, uint32_t number) {
    const struct record_function *entry = numbered(catalog, catalog->functions, number);
    if (entry && entry->entrance.callee) {
        number = (uint32_t)entry->entrance.callee;
        entry = numbered(catalog, catalog->functions, number);
    }
    if (!entry) return NO_FUNCTION;
    uint32_t *id = &catalog->ids[number - 1];
    if (*id == NO_FUNCTION) *id = name_function(catalog, entry);
    return *id;
}

uint32_t catalog_function_at(struct catalog *catalog, uint32_t module_number, uint64_t offset) {
    const struct module *module = numbered(catalog, catalog->modules, module_number);
    if (!module) return NO_FUNCTION;
    struct symbolizer_module *code = module->mapped.module;
    offset = symbolizer_original(code, offset);
    // Reading a system library's DWARF takes longer than a short run does.
    const struct symbol *symbol =
        module->has_hooks ? symbolizer_lookup(code, offset) : symbolizer_lookup_name(code, offset);
    return add_function(catalog, module, offset, symbol, false);
}

struct symbolizer_module *catalog_module(struct catalog *catalog, uint32_t number) {
    const struct module *module = numbered(catalog, catalog->modules, number);
    return module ? module->mapped.module : NULL;
}

const struct symbol *catalog_symbol(struct catalog *catalog, uint32_t function) {
    const struct record_function *entry = numbered(catalog, catalog->functions, function);
    const struct module *module = entry ? numbered(catalog, catalog->modules, entry->module) : NULL;
    if (!module) return NULL;
    return module->has_hooks ? symbolizer_lookup(module->mapped.module, entry->offset)
                             : symbolizer_lookup_name(module->mapped.module, entry->offset);
}

GArray *catalog_originals(struct catalog *catalog) {
    g_autoptr(GArray) originals = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_array_set_size(originals, catalog->functions->len + 1);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);  // by struct symbol
    bool any_shared = false;
    for (uint32_t number = 1; number < originals->len; number++) {
        const struct record_function *entry = numbered(catalog, catalog->functions, number);
        g_array_index(originals, uint32_t, number) = number;
        if (entry->entrance.callee) continue;
        const struct module *module = numbered(catalog, catalog->modules, entry->module);
        if (!module) return NULL;
        uint64_t offset = symbolizer_original(module->mapped.module, entry->offset);
        void *symbol = (void *)symbolizer_lookup_name(module->mapped.module, offset);
        uint32_t first = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, symbol));
        if (!first) g_hash_table_insert(numbers, symbol, GUINT_TO_POINTER(number));
        g_array_index(originals, uint32_t, number) = first ? first : number;
        any_shared |= first != 0;
    }
    return any_shared ? g_steal_pointer(&originals) : NULL;
}

struct record_edge catalog_record_edge(const struct catalog *catalog, uint32_t number) {
    if (number - 1 >= catalog->edges->len) return (struct record_edge){0};
    return g_array_index(catalog->edges, struct record_edge, number - 1);
}

uint32_t catalog_region(struct catalog *catalog, uint32_t number) {
    const struct record_function *entry = numbered(catalog, catalog->functions, number);
    for (size_t i = 0; entry && i < G_N_ELEMENTS(entry->entrance.code); i++) {
        struct record_function code = {.offset = entry->entrance.code[i].offset,
                                       .module = (uint32_t)entry->entrance.code[i].module};
        struct module *module =
            code.module ? numbered(catalog, catalog->modules, code.module) : NULL;
        if (!module) continue;
        const struct symbol *symbol = symbolizer_lookup_name(module->mapped.module, code.offset);
        if (strstr(symbol->linkage, "._omp_fn.")) return name_function(catalog, &code);
    }
    return NO_FUNCTION;
}

bool catalog_callee_was_inlined(const struct catalog *catalog, uint32_t edge) {
    uint32_t index = catalog_record_edge(catalog, edge).callee - 1;
    return index < catalog->functions->len &&
           g_array_index(catalog->functions, struct record_function, index).inlined;
}

static size_t unwind(struct catalog *catalog, const struct record_saved_stack *saved,
                     const uint8_t *bytes, struct unwound_frame *frames) {
    struct mapped_module modules[RECORD_STACK_MODULE_LIMIT];
    size_t module_count = MIN(saved->module_count, RECORD_STACK_MODULE_LIMIT);
    for (size_t i = 0; i < module_count; i++) {
        const struct module *module = numbered(catalog, catalog->modules, saved->modules[i]);
        if (!module) return 0;
        modules[i] = module->mapped;
    }
    struct saved_stack stack = {saved->ip,   saved->sp, saved->fp,   bytes,
                                saved->size, modules,   module_count};
    return unwind_saved_stack(&stack, frames, VIA_FRAME_LIMIT);
}

// `count` frames are left from this one on. A frame reaches up to the next one's stack pointer.
static bool is_caller(const struct record_saved_stack *saved, const struct unwound_frame *frame,
                      size_t count) {
    if (frame->ip > saved->caller_start && frame->ip <= saved->caller_end) return true;
    if (!saved->caller_sp) return false;
    return frame->sp >= saved->caller_sp || (count > 1 && frame[1].sp > saved->caller_sp);
}

// Leaves out the frame of `region`, unless that is NO_FUNCTION.
static char *describe_via(struct catalog *catalog, const struct record_saved_stack *address,
                          uint32_t region) {
    const struct record_saved_stack *mapped =
        record_file_at(catalog->file, address, sizeof *mapped);
    if (!mapped) return NULL;
    const struct record_saved_stack saved = *mapped;
    if (!record_file_at(catalog->file, address, sizeof saved + saved.size)) return NULL;
    struct unwound_frame frames[VIA_FRAME_LIMIT];
    size_t count = unwind(catalog, &saved, mapped->bytes, frames);

    GString *via = g_string_new("");
    for (size_t i = 0; i < count && !is_caller(&saved, &frames[i], count - i); i++) {
        if (i == 0 && region != NO_FUNCTION &&
            g_str_equal(frames[i].symbol->linkage,
                        profile_function(catalog->profile, region)->linkage))
            continue;
        // How deep a sort happened to have recursed says nothing about the edge.
        if (i > 0 && g_str_equal(frames[i].symbol->func, frames[i - 1].symbol->func)) continue;
        if (via->len) g_string_prepend(via, " > ");
        g_string_prepend(via, frames[i].symbol->func);
    }
    return g_string_free(via, FALSE);
}

uint32_t catalog_edge_count(const struct catalog *catalog) {
    return catalog->edges->len;
}

struct edge catalog_edge(struct catalog *catalog, uint32_t number) {
    struct edge edge = {0};
    struct record_edge *entry = numbered(catalog, catalog->edges, number);
    if (!entry) return edge;
    if (entry->caller) edge.caller = catalog_function(catalog, entry->caller);
    if (catalog->callers) edge.caller = callers_find(catalog->callers, number);
    edge.callee = catalog_function(catalog, entry->callee);
    uint32_t region = entry->caller ? NO_FUNCTION : catalog_region(catalog, entry->callee);
    uint32_t reached = region == NO_FUNCTION ? edge.callee : region;
    if (entry->saved_stack && !*profile_via(catalog->profile, edge.caller, reached)) {
        g_autofree char *via = describe_via(catalog, entry->saved_stack, region);
        if (via && *via) profile_set_via(catalog->profile, edge.caller, reached, via);
    }
    entry->saved_stack = NULL;
    if (region != NO_FUNCTION) edge.caller = region;
    return edge;
}

bool catalog_edge_is_from_region(struct catalog *catalog, uint32_t number) {
    const struct record_edge *entry = numbered(catalog, catalog->edges, number);
    return entry && !entry->caller && catalog_region(catalog, entry->callee) != NO_FUNCTION;
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void warn_of_folding(struct catalog *catalog, const struct module *module) {
    GPtrArray *folded = module->folded;
    if (folded->len == 0) return;
    g_ptr_array_sort(folded, compare_texts);
    g_autoptr(GString) list = g_string_new(NULL);
    guint shown = MIN(folded->len, MOST_FOLDED_ROWS_SHOWN);
    for (guint i = 0; i < shown; i++) {
        g_string_append_printf(list, "%s%s", i ? "; " : "", (const char *)folded->pdata[i]);
    }
    if (folded->len > shown) g_string_append_printf(list, "; and %u more", folded->len - shown);
    profile_warn(catalog->profile, WARNING_FOLDED_FUNCTIONS,
                 "In %s, the linker folded functions with the same code into one, so the first "
                 "name's row counts them all: %s. Link without --icf to tell them apart.",
                 symbolizer_module_name(module->mapped.module), list->str);
}

static void warn_of_coroutines(struct profile *profile, const struct module *module) {
    if (!module->coroutine || module->ran_coroutine_body) return;
    profile_warn(profile, WARNING_UNHOOKED_COROUTINES,
                 "%s is a coroutine, but none in %s was seen to resume. With clang's plain "
                 "-finstrument-functions their bodies have no hooks, and their time goes to "
                 "others; compile with -finstrument-functions-after-inlining instead.",
                 module->coroutine, symbolizer_module_name(module->mapped.module));
}

void catalog_warn(struct catalog *catalog) {
    if (catalog->callers) callers_warn(catalog->callers, catalog->profile);
    for (guint i = 0; i < catalog->modules->len; i++) {
        const struct module *module = &g_array_index(catalog->modules, struct module, i);
        warn_of_folding(catalog, module);
        warn_of_coroutines(catalog->profile, module);
        // That libstdc++ has no line numbers is nothing that the user can or need mend.
        if (!module->named || !(module->has_hooks || module->lacks_names)) continue;
        const char *problem = symbolizer_module_problem(module->mapped.module);
        if (problem) profile_warn(catalog->profile, WARNING_MISSING_SYMBOLS, "%s", problem);
    }
}
