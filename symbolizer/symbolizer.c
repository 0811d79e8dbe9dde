// Keeps the modules, and resolves each of their offsets once.
#include "symbolizer/symbolizer.h"

#include <inttypes.h>

#include "symbolizer/binary.h"
#include "symbolizer/module.h"
#include "symbolizer/names.h"
#include "symbolizer/valid_text.h"

struct symbolizer {
    struct debug_search search;
    GHashTable *modules;      // an identity, as text, to its module
    GPtrArray *binaries;      // owns them
    GHashTable *by_build_id;  // the complete binaries, which copies at other paths share
    GStringChunk *strings;
};

struct symbolizer_module {
    struct symbolizer *symbolizer;
    struct module_identity identity;
    const char *name;
    struct binary *binary;  // NULL until something is asked
    GHashTable *symbols;    // offset to struct resolved_symbol
};

struct resolved_symbol {
    struct symbol symbol;
    const struct function_symbol *function;  // NULL when the offset is in none
    bool has_sought_position;
};

// Takes ownership of `text`, and returns it as valid UTF-8 that lasts as long as the symbolizer.
static const char *keep_text(struct symbolizer *symbolizer, char *text) {
    g_autofree char *raw = text;
    g_autofree char *valid = text_make_valid(raw);
    return g_string_chunk_insert_const(symbolizer->strings, valid);
}

static void free_module(void *pointer) {
    struct symbolizer_module *module = pointer;
    g_hash_table_unref(module->symbols);
    g_free((void *)module->identity.build_id);
    g_free(module);
}

static GPtrArray *debug_roots(void) {
    GPtrArray *roots = g_ptr_array_new_with_free_func(g_free);
    const char *setting = g_getenv("CALLPROF_DEBUG_PATH");
    g_auto(GStrv) folders = g_strsplit(setting ? setting : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        if (**folder) g_ptr_array_add(roots, g_canonicalize_filename(*folder, NULL));
    }
    g_ptr_array_add(roots, g_strdup("/usr/lib/debug"));
    return roots;
}

struct symbolizer *symbolizer_new(bool use_debuginfod) {
    struct symbolizer *symbolizer = g_new(struct symbolizer, 1);
    *symbolizer = (struct symbolizer){
        .search = {debug_roots(), use_debuginfod},
        .modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_module),
        .binaries = g_ptr_array_new_with_free_func((GDestroyNotify)binary_free),
        .by_build_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .strings = g_string_chunk_new(65536),
    };
    return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer) {
    if (!symbolizer) return;
    g_hash_table_unref(symbolizer->modules);
    g_hash_table_unref(symbolizer->by_build_id);
    g_ptr_array_unref(symbolizer->binaries);
    g_ptr_array_unref(symbolizer->search.roots);
    g_string_chunk_free(symbolizer->strings);
    g_free(symbolizer);
}

static char *identity_text(const struct module_identity *identity) {
    if (identity->build_id_size == 0) {
        return g_strdup_printf("%" PRIu64 ",%" PRId64 " %s", identity->file_size,
                               identity->modified_ns, identity->path);
    }
    g_autofree char *id = build_id_text(identity->build_id, identity->build_id_size);
    return g_strdup_printf("%s %s", id, identity->path);
}

struct symbolizer_module *symbolizer_open(struct symbolizer *symbolizer,
                                          const struct module_identity *identity) {
    g_autofree char *key = identity_text(identity);
    struct symbolizer_module *module = g_hash_table_lookup(symbolizer->modules, key);
    if (module) return module;
    module = g_new(struct symbolizer_module, 1);
    *module = (struct symbolizer_module){
        .symbolizer = symbolizer,
        .identity = *identity,
        .name = *identity->path ? keep_text(symbolizer, g_path_get_basename(identity->path))
                                : "[anonymous]",
        .symbols = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    module->identity.path = g_string_chunk_insert(symbolizer->strings, identity->path);
    module->identity.build_id = g_memdup2(identity->build_id, identity->build_id_size);
    g_hash_table_insert(symbolizer->modules, g_steal_pointer(&key), module);
    return module;
}

static struct binary *binary_of(struct symbolizer_module *module) {
    if (module->binary) return module->binary;
    struct symbolizer *symbolizer = module->symbolizer;
    g_autofree char *id = build_id_text(module->identity.build_id, module->identity.build_id_size);
    module->binary = g_hash_table_lookup(symbolizer->by_build_id, id);
    if (module->binary) return module->binary;
    module->binary = binary_open(&module->identity, &symbolizer->search);
    g_ptr_array_add(symbolizer->binaries, module->binary);
    if (*id && binary_is_complete(module->binary)) {
        g_hash_table_insert(symbolizer->by_build_id, g_steal_pointer(&id), module->binary);
    }
    return module->binary;
}

const char *symbolizer_module_name(const struct symbolizer_module *module) {
    return module->name;
}

const struct elf_file *symbolizer_module_code(struct symbolizer_module *module) {
    return binary_of(module)->code;
}

const char *symbolizer_module_problem(struct symbolizer_module *module) {
    if (!*module->identity.path) {
        return "some code belonged to no file, as code made at run time does, so it has no names";
    }
    char *problem = binary_problem(binary_of(module), module->identity.path);
    return problem ? keep_text(module->symbolizer, problem) : NULL;
}

// Only DWARF names a main program (`MAIN__`), gives the host of a contained procedure (`step.0`),
// and tells an external procedure (`solve_`) from a C function.
static char *fortran_name(struct binary *binary, const struct function_symbol *function) {
    if (!binary->symbols->has_fortran || function->is_plt_stub) return NULL;
    if (strstr(function->name, "_MOD_")) return NULL;
    if (!g_str_has_suffix(function->name, "_") && !strchr(function->name, '.')) return NULL;
    struct source_index *sources = binary_sources(binary);
    return sources ? source_index_fortran_name(sources, function->offset) : NULL;
}

static void name_function(struct symbolizer_module *module, struct resolved_symbol *resolved) {
    const struct function_symbol *function = resolved->function;
    struct symbol *symbol = &resolved->symbol;
    char *procedure = fortran_name(module->binary, function);
    struct names names = procedure ? (struct names){procedure, g_strdup(procedure)}
                                   : names_from_symbol(function->name);
    symbol->func = keep_text(module->symbolizer, names.func);
    symbol->signature = keep_text(module->symbolizer, names.signature);
    symbol->linkage =
        keep_text(module->symbolizer, g_strndup(function->name, strcspn(function->name, "@")));
    symbol->is_plt_stub = function->is_plt_stub;
}

static struct resolved_symbol *resolve_name(struct symbolizer_module *module, uint64_t offset) {
    struct resolved_symbol *resolved =
        g_hash_table_lookup(module->symbols, GSIZE_TO_POINTER(offset));
    if (resolved) return resolved;
    resolved = g_new(struct resolved_symbol, 1);
    *resolved = (struct resolved_symbol){
        .symbol = {.linkage = "", .file = ""},
        .function = symbol_table_find(binary_of(module)->symbols, offset),
    };
    if (resolved->function) {
        name_function(module, resolved);
    } else {
        resolved->symbol.func = resolved->symbol.signature =
            keep_text(module->symbolizer, g_strdup_printf("%s+0x%" PRIx64, module->name, offset));
    }
    g_hash_table_insert(module->symbols, GSIZE_TO_POINTER(offset), resolved);
    return resolved;
}

const struct symbol *symbolizer_lookup_name(struct symbolizer_module *module, uint64_t offset) {
    return &resolve_name(module, offset)->symbol;
}

const struct symbol *symbolizer_lookup(struct symbolizer_module *module, uint64_t offset) {
    struct resolved_symbol *resolved = resolve_name(module, offset);
    struct symbol *symbol = &resolved->symbol;
    if (resolved->has_sought_position || symbol->is_plt_stub) return symbol;
    resolved->has_sought_position = true;
    struct source_index *sources = binary_sources(module->binary);
    if (!sources) return symbol;
    struct source_position position =
        source_index_position(sources, resolved->function ? resolved->function->offset : offset);
    if (position.file) symbol->file = keep_text(module->symbolizer, g_strdup(position.file));
    symbol->line = position.line;
    return symbol;
}

bool symbolizer_find_export(struct symbolizer_module *module, const char *linkage,
                            uint64_t *offset) {
    return symbol_table_find_export(binary_of(module)->symbols, linkage, offset);
}

void symbolizer_each_function(struct symbolizer_module *module, symbolizer_visitor *visit,
                              void *context) {
    GArray *functions = binary_of(module)->symbols->functions;
    for (guint i = 0; i < functions->len; i++) {
        const struct function_symbol *function =
            &g_array_index(functions, struct function_symbol, i);
        if (names_is_fragment(function->name)) continue;
        const struct symbol *symbol = symbolizer_lookup_name(module, function->offset);
        visit(function->offset, symbol->func, symbol->signature, context);
    }
}
