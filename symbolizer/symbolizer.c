// Keeps the modules, and resolves each of their offsets once.
#include "symbolizer/symbolizer.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "symbolizer/binary.h"
#include "symbolizer/clones.h"
#include "symbolizer/coroutine_names.h"
#include "symbolizer/folding.h"
#include "symbolizer/module.h"
#include "symbolizer/names.h"
#include "symbolizer/outlined.h"
#include "symbolizer/valid_text.h"

enum {
    MOST_HELD_FILES = 256,  // a quarter of the usual limit on descriptors
    MOST_FOLDED_NAMES = 4,
};

struct symbolizer {
    struct debug_search search;
    GHashTable *modules;      // an identity, as text, to its module
    GPtrArray *binaries;      // owns them
    GHashTable *by_build_id;  // the complete binaries, which copies at other paths share
    GStringChunk *strings;
    unsigned held_files;
};

struct symbolizer_module {
    struct symbolizer *symbolizer;
    struct module_identity identity;
    const char *name;
    struct binary *binary;    // NULL until something is asked
    GHashTable *coroutines;   // a set of linkage names; NULL until that is asked
    GHashTable *symbols;      // offset to struct resolved_symbol
    struct folding *folding;  // NULL until that is asked
    struct clones *clones;    // likewise
    int held;                 // a descriptor of its file, or -1
};

struct resolved_symbol {
    struct symbol symbol;
    const struct function_symbol *function;  // NULL when the offset is in none
    uint64_t original;                       // 0 until that is asked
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
    if (module->coroutines) g_hash_table_unref(module->coroutines);
    folding_free(module->folding);
    clones_free(module->clones);
    if (module->held >= 0) close(module->held);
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
        .held = -1,
    };
    module->identity.path = g_string_chunk_insert(symbolizer->strings, identity->path);
    module->identity.build_id = g_memdup2(identity->build_id, identity->build_id_size);
    g_hash_table_insert(symbolizer->modules, g_steal_pointer(&key), module);
    return module;
}

static char *descriptor_path(int descriptor) {
    return descriptor < 0 ? NULL : g_strdup_printf("/proc/self/fd/%d", descriptor);
}

// A mapping would need no descriptor, but raises SIGBUS once someone has written over the file.
bool symbolizer_hold(struct symbolizer_module *module, const char *path) {
    if (module->held >= 0) return true;
    if (module->symbolizer->held_files == MOST_HELD_FILES) return false;
    int descriptor = open(path, O_PATH | O_CLOEXEC);
    if (descriptor < 0) return false;
    g_autofree char *own_path = descriptor_path(descriptor);
    if (!binary_is_at(&module->identity, own_path)) {
        close(descriptor);
        return false;
    }
    module->held = descriptor;
    module->symbolizer->held_files++;
    return true;
}

static struct binary *binary_of(struct symbolizer_module *module) {
    if (module->binary) return module->binary;
    struct symbolizer *symbolizer = module->symbolizer;
    g_autofree char *id = build_id_text(module->identity.build_id, module->identity.build_id_size);
    module->binary = g_hash_table_lookup(symbolizer->by_build_id, id);
    if (module->binary) return module->binary;
    g_autofree char *spare_path = descriptor_path(module->held);
    module->binary = binary_open(&module->identity, spare_path, &symbolizer->search);
    g_ptr_array_add(symbolizer->binaries, module->binary);
    if (*id && binary_is_complete(module->binary)) {
        g_hash_table_insert(symbolizer->by_build_id, g_steal_pointer(&id), module->binary);
    }
    return module->binary;
}

static bool is_overwritten(const struct binary *binary) {
    const struct elf_file *code = binary ? binary->code : NULL;
    struct stat now;
    return code && stat(code->path, &now) == 0 && now.st_dev == code->status.st_dev &&
           now.st_ino == code->status.st_ino &&
           (now.st_size != code->status.st_size ||
            memcmp(&now.st_mtim, &code->status.st_mtim, sizeof now.st_mtim) != 0);
}

static gboolean is_overwritten_entry(void *id G_GNUC_UNUSED, void *binary,
                                     void *context G_GNUC_UNUSED) {
    return is_overwritten(binary);
}

void symbolizer_forget_overwritten(struct symbolizer *symbolizer) {
    g_hash_table_foreach_remove(symbolizer->by_build_id, is_overwritten_entry, NULL);
    GHashTableIter modules;
    g_hash_table_iter_init(&modules, symbolizer->modules);
    for (void *item; g_hash_table_iter_next(&modules, NULL, &item);) {
        struct symbolizer_module *module = item;
        if (!is_overwritten(module->binary)) continue;
        module->binary = NULL;
        g_hash_table_remove_all(module->symbols);
        g_clear_pointer(&module->folding, folding_free);
        g_clear_pointer(&module->clones, clones_free);
    }
}

const char *symbolizer_module_name(const struct symbolizer_module *module) {
    return module->name;
}

struct binary *symbolizer_module_binary(struct symbolizer_module *module) {
    return binary_of(module);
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

// The offset at which DWARF describes it.
static uint64_t code_of(const struct function_symbol *function) {
    return function->body ? function->body : function->offset;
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

// Compilers extend the mangling faster than demanglers follow. The symbol stays as the signature,
// since it alone tells overloads apart.
static void name_from_dwarf(struct binary *binary, const struct function_symbol *function,
                            struct names *names) {
    if (!g_str_has_prefix(names->func, "_Z") || function->is_plt_stub) return;
    struct source_index *sources = binary_sources(binary);
    g_autofree char *name = sources ? source_index_name(sources, code_of(function)) : NULL;
    if (!name) return;
    g_autofree char *mangled = names->func;
    names->func = g_strconcat(name, strchr(mangled, '.'), NULL);
}

// `.omp_outlined.` becomes `assemble.omp_outlined`, as newer versions of clang have it.
static void name_after_host(struct binary *binary, const struct function_symbol *function,
                            struct names *names) {
    if (!outlined_is_anonymous(names->func)) return;
    struct source_index *sources = binary_sources(binary);
    g_autofree char *host = sources ? source_index_host_name(sources, function->offset) : NULL;
    if (!host) return;
    g_autofree char *own = names->func;
    if (g_str_has_suffix(own, ".")) own[strlen(own) - 1] = '\0';
    names->func = g_strconcat(host, own, NULL);
}

static void name_function(struct symbolizer_module *module, struct resolved_symbol *resolved) {
    const struct function_symbol *function = resolved->function;
    struct symbol *symbol = &resolved->symbol;
    char *procedure = fortran_name(module->binary, function);
    struct names names = procedure ? (struct names){procedure, g_strdup(procedure)}
                                   : names_from_symbol(function->name);
    name_from_dwarf(module->binary, function, &names);
    name_after_host(module->binary, function, &names);
    symbol->func = keep_text(module->symbolizer, names.func);
    symbol->signature = keep_text(module->symbolizer, names.signature);
    symbol->linkage =
        keep_text(module->symbolizer, g_strndup(function->name, strcspn(function->name, "@")));
    symbol->is_plt_stub = function->is_plt_stub;
    symbol->start = function->offset;
    symbol->size = function->size;
}

static const struct function_symbol *find_function(struct binary *binary, uint64_t offset) {
    const struct function_symbol *function = symbol_table_find(binary->symbols, offset);
    return function ? function : symbol_table_find(binary_described(binary), offset);
}

static struct resolved_symbol *resolve_name(struct symbolizer_module *module, uint64_t offset) {
    struct resolved_symbol *resolved =
        g_hash_table_lookup(module->symbols, GSIZE_TO_POINTER(offset));
    if (resolved) return resolved;
    resolved = g_new(struct resolved_symbol, 1);
    *resolved = (struct resolved_symbol){
        .symbol = {.linkage = "", .file = ""},
        .function = find_function(binary_of(module), offset),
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

bool symbolizer_has_symbol(struct symbolizer_module *module, uint64_t offset) {
    return symbol_table_find(binary_of(module)->symbols, offset) != NULL;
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
        source_index_position(sources, resolved->function ? code_of(resolved->function) : offset);
    if (position.file) symbol->file = keep_text(module->symbolizer, g_strdup(position.file));
    symbol->line = position.line;
    return symbol;
}

uint64_t symbolizer_original(struct symbolizer_module *module, uint64_t offset) {
    struct resolved_symbol *resolved = resolve_name(module, offset);
    if (!resolved->function) return offset;
    if (!module->clones) module->clones = clones_new(module->binary);
    if (!resolved->original) {
        resolved->original = clones_original(module->clones, resolved->function);
    }
    return resolved->original == resolved->function->offset ? offset : resolved->original;
}

const char *symbolizer_source_name(struct symbolizer_module *module, uint64_t offset) {
    struct source_index *sources = binary_sources(binary_of(module));
    char *name = sources ? source_index_name(sources, offset) : NULL;
    return name ? keep_text(module->symbolizer, name)
                : symbolizer_lookup_name(module, offset)->func;
}

const char *symbolizer_unit(struct symbolizer_module *module, uint64_t offset) {
    struct source_index *sources = binary_sources(binary_of(module));
    char *unit = sources ? source_index_unit(sources, offset) : NULL;
    return unit ? keep_text(module->symbolizer, unit) : NULL;
}

const char *symbolizer_folded(struct symbolizer_module *module, uint64_t offset) {
    if (!module->folding) module->folding = folding_new(binary_of(module));
    g_autoptr(GPtrArray) names = folding_find(module->folding, offset);
    if (!names) return NULL;
    // The name that its row has comes first.
    const char *own = symbolizer_lookup_name(module, offset)->func;
    guint place = 0;
    if (g_ptr_array_find_with_equal_func(names, own, g_str_equal, &place)) {
        g_ptr_array_remove_index(names, place);
    }
    GString *text = g_string_new(own);
    guint shown = MIN(names->len, MOST_FOLDED_NAMES - 1);
    for (guint i = 0; i < shown; i++)
        g_string_append_printf(text, " = %s", (char *)names->pdata[i]);
    if (names->len > shown) g_string_append_printf(text, " = %u more", names->len - shown);
    return keep_text(module->symbolizer, g_string_free(text, FALSE));
}

bool symbolizer_is_clang_coroutine(struct symbolizer_module *module, const char *linkage) {
    if (!module->coroutines) module->coroutines = coroutine_symbols(binary_of(module)->symbols);
    return g_hash_table_contains(module->coroutines, linkage);
}

bool symbolizer_find_export(struct symbolizer_module *module, const char *linkage,
                            uint64_t *offset) {
    return symbol_table_find_export(binary_of(module)->symbols, linkage, offset);
}

// Visits the functions of `table`, but for those that another table speaks for.
static void visit_table(struct symbolizer_module *module, const struct symbol_table *table,
                        symbolizer_visitor *visit, void *context) {
    for (guint i = 0; i < table->functions->len; i++) {
        const struct function_symbol *function =
            &g_array_index(table->functions, struct function_symbol, i);
        if (names_is_fragment(function->name)) continue;
        if (find_function(module->binary, function->offset) != function) continue;
        const struct symbol *symbol = symbolizer_lookup_name(module, function->offset);
        visit(function->offset, symbol->func, symbol->signature, context);
    }
}

void symbolizer_each_function(struct symbolizer_module *module, symbolizer_visitor *visit,
                              void *context) {
    struct binary *binary = binary_of(module);
    visit_table(module, binary->symbols, visit, context);
    if (binary->symbols->has_start_up_symbols) return;
    visit_table(module, binary_described(binary), visit, context);
}
