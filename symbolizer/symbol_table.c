// Builds a sorted index of function symbols; libdwfl's own look-up reads the whole table each time.
#include "symbolizer/symbol_table.h"

#include <elfutils/libdwfl.h>

#include "symbolizer/fortran_names.h"
#include "symbolizer/sorted_offsets.h"
#include "symbolizer/stubs.h"

enum { HIDDEN_VERSION = 0x8000 };

// Reasons to prefer another alias, the weakest first.
enum {
    RANK_WEAK = 1 << 0,
    RANK_UNDERSCORE = 1 << 1,  // for each leading one, up to three
    RANK_LOCAL = 1 << 3,
    RANK_COMPILER_MADE = 1 << 4,
    RANK_NOT_EXPORTED = 1 << 5,
    RANK_INDIRECT = 1 << 6,  // an IFUNC symbol marks the resolver, not the function that it names
};

static unsigned rank_of(const GElf_Sym *symbol, const char *name, bool is_exported) {
    unsigned rank = MIN(strspn(name, "_"), 3) * RANK_UNDERSCORE;
    if (GELF_ST_BIND(symbol->st_info) == STB_WEAK) rank |= RANK_WEAK;
    if (GELF_ST_BIND(symbol->st_info) == STB_LOCAL) rank |= RANK_LOCAL;
    if (strchr(name, '.')) rank |= RANK_COMPILER_MADE;
    if (!is_exported) rank |= RANK_NOT_EXPORTED;
    if (GELF_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC) rank |= RANK_INDIRECT;
    return rank;
}

// Linkers make hidden functions local too.
static bool is_static(const GElf_Sym *symbol) {
    return GELF_ST_BIND(symbol->st_info) == STB_LOCAL &&
           GELF_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT;
}

// Link-time optimisation makes files of its own, which mix the functions of the real ones.
static bool is_source_file(const char *name) {
    return name && *name && strcmp(name, "<artificial>") != 0;
}

static void add_symbol(struct symbol_table *table, const GElf_Sym *symbol, const char *name,
                       bool is_exported, unsigned unit) {
    if (!name || !*name) return;
    int type = GELF_ST_TYPE(symbol->st_info);
    if (fortran_is_evident(name, type == STT_FILE)) table->has_fortran = true;
    if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol->st_value == 0) return;
    if (strcmp(name, "frame_dummy") == 0) table->has_start_up_symbols = true;
    // An undefined function has a value only when its PLT stub serves as its address.
    bool is_plt_stub = symbol->st_shndx == SHN_UNDEF;
    struct function_symbol function = {symbol->st_value,
                                       is_plt_stub ? 0 : symbol->st_size,
                                       name,
                                       rank_of(symbol, name, is_exported),
                                       is_plt_stub,
                                       0,
                                       is_static(symbol) ? unit : 0};
    g_array_append_val(table->functions, function);
    if (is_exported && !is_plt_stub && type == STT_FUNC) {
        g_hash_table_insert(table->exports, (char *)name, GSIZE_TO_POINTER(function.offset));
    }
}

// Returns whether the file has a table of this type.
static bool add_section(struct symbol_table *table, const struct elf_file *file, GElf_Word type) {
    Elf_Scn *section = elf_file_section_of_type(file, type);
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header)) return false;
    Elf_Data *symbols = elf_getdata(section, NULL);
    Elf_Data *versions = elf_getdata(elf_file_section_of_type(file, SHT_GNU_versym), NULL);
    GElf_Sym symbol;
    unsigned unit = 0;
    for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
        GElf_Versym version = 0;
        if (type == SHT_DYNSYM) gelf_getversym(versions, i, &version);
        const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
        // A file's symbol comes before those of its static functions.
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) unit = is_source_file(name) ? i : 0;
        add_symbol(table, &symbol, name, type == SHT_DYNSYM && !(version & HIDDEN_VERSION), unit);
    }
    return true;
}

static int no_debug_file(Dwfl_Module *module G_GNUC_UNUSED, void **data G_GNUC_UNUSED,
                         const char *name G_GNUC_UNUSED, Dwarf_Addr base G_GNUC_UNUSED,
                         const char *path G_GNUC_UNUSED, const char *link G_GNUC_UNUSED,
                         GElf_Word checksum G_GNUC_UNUSED, char **found G_GNUC_UNUSED) {
    return -1;
}

// MiniDebugInfo is an xz-compressed symbol table, which libdwfl can unpack.
static bool add_mini_debug_info(struct symbol_table *table, const struct elf_file *code) {
    if (!elf_file_section_named(code, ".gnu_debugdata")) return false;
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = no_debug_file};
    Dwfl *session = dwfl_begin(&callbacks);
    Dwfl_Module *module = session ? dwfl_report_elf(session, "", code->path, -1, 0, true) : NULL;
    int count = dwfl_module_getsymtab(module);
    for (int i = 0; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);
        if (!name) continue;
        add_symbol(table, &symbol, g_string_chunk_insert(table->copied_names, name), false, 0);
    }
    dwfl_end(session);
    return count > 0;
}

static int compare_functions(const void *left, const void *right) {
    const struct function_symbol *a = left;
    const struct function_symbol *b = right;
    if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void keep_best_aliases(struct symbol_table *table) {
    GArray *functions = table->functions;
    g_array_sort(functions, compare_functions);
    struct function_symbol *all = (struct function_symbol *)functions->data;
    guint kept = 0;
    for (guint first = 0, end = 0; first < functions->len; first = end) {
        struct function_symbol best = all[first];
        for (; end < functions->len && all[end].offset == best.offset; end++) {
            best.size = MAX(best.size, all[end].size);
        }
        if (end - first > 1) g_array_append_vals(table->aliases, all + first, end - first);
        all[kept++] = best;
    }
    g_array_set_size(functions, kept);
}

// gcc's target_clones makes `sum.avx2`, `sum.default` and `sum.resolver`. Maps the offset of each
// such resolver to `sum`, and `sum` to the offset of its default.
static void list_clones(struct symbol_table *table, GHashTable *resolvers, GHashTable *defaults) {
    for (guint i = 0; i < table->functions->len; i++) {
        const struct function_symbol *function =
            &g_array_index(table->functions, struct function_symbol, i);
        const char *dot = strchr(function->name, '.');
        bool is_resolver = dot && g_str_has_prefix(dot, ".resolver");
        if (!is_resolver && !(dot && g_str_has_prefix(dot, ".default"))) continue;
        char *stem =
            g_string_chunk_insert_len(table->copied_names, function->name, dot - function->name);
        gpointer offset = GSIZE_TO_POINTER(function->offset);
        if (is_resolver) {
            g_hash_table_insert(resolvers, offset, stem);
        } else {
            g_hash_table_insert(defaults, stem, offset);
        }
    }
}

// Each clone gives the hooks the address of the stub that it is called through, which most linkers
// leave without a symbol.
static void add_clone_stubs(struct symbol_table *table, const struct elf_file *code) {
    g_autoptr(GHashTable) resolvers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) defaults = g_hash_table_new(g_str_hash, g_str_equal);
    list_clones(table, resolvers, defaults);
    if (g_hash_table_size(resolvers) == 0) return;
    g_autoptr(GArray) slots = stubs_read_slots(code);
    g_autoptr(GArray) stubs = stubs_find(code, slots);
    for (guint i = 0; i < stubs->len; i++) {
        const struct stub *stub = &g_array_index(stubs, struct stub, i);
        const char *name = g_hash_table_lookup(resolvers, GSIZE_TO_POINTER(stub->slot.resolver));
        if (!name) continue;
        uint64_t body = GPOINTER_TO_SIZE(g_hash_table_lookup(defaults, name));
        struct function_symbol function = {.offset = stub->offset, .name = name, .body = body};
        g_array_append_val(table->functions, function);
    }
}

static struct symbol_table *empty_table(void) {
    struct symbol_table *table = g_new0(struct symbol_table, 1);
    table->functions = g_array_new(FALSE, FALSE, sizeof(struct function_symbol));
    table->aliases = g_array_new(FALSE, FALSE, sizeof(struct function_symbol));
    table->exports = g_hash_table_new(g_str_hash, g_str_equal);
    table->copied_names = g_string_chunk_new(4096);
    return table;
}

static void add_described(const struct described_function *described, void *context) {
    struct symbol_table *table = context;
    // Linkers mark discarded code with an address at either end of the range.
    if (described->offset <= 1 || described->offset >= UINT64_MAX - 1) return;
    struct function_symbol function = {
        .offset = described->offset,
        .size = described->size,
        .name = g_string_chunk_insert(table->copied_names, described->name),
    };
    g_array_append_val(table->functions, function);
}

struct symbol_table *symbol_table_from_dwarf(struct source_index *sources) {
    struct symbol_table *table = empty_table();
    if (sources) source_index_each_function(sources, add_described, table);
    keep_best_aliases(table);
    return table;
}

struct symbol_table *symbol_table_new(const struct elf_file *code, const struct elf_file *debug) {
    struct symbol_table *table = empty_table();
    add_section(table, code, SHT_DYNSYM);
    table->has_local_symbols = add_section(table, debug, SHT_SYMTAB) ||
                               add_section(table, code, SHT_SYMTAB) ||
                               add_mini_debug_info(table, code);
    add_clone_stubs(table, code);
    keep_best_aliases(table);
    return table;
}

void symbol_table_free(struct symbol_table *table) {
    g_array_unref(table->functions);
    g_array_unref(table->aliases);
    g_hash_table_unref(table->exports);
    g_string_chunk_free(table->copied_names);
    g_free(table);
}

const struct function_symbol *symbol_table_find(const struct symbol_table *table, uint64_t offset) {
    const struct function_symbol *all = (struct function_symbol *)table->functions->data;
    guint count = count_starting_by(table->functions, offset);
    if (count == 0) return NULL;
    const struct function_symbol *nearest = &all[count - 1];
    return offset - nearest->offset < MAX(nearest->size, 1) ? nearest : NULL;
}

const struct function_symbol *symbol_table_aliases(const struct symbol_table *table,
                                                   uint64_t offset, guint *count) {
    guint first = offset ? count_starting_by(table->aliases, offset - 1) : 0;
    *count = count_starting_by(table->aliases, offset) - first;
    return *count ? &g_array_index(table->aliases, struct function_symbol, first) : NULL;
}

bool symbol_table_find_export(const struct symbol_table *table, const char *name,
                              uint64_t *offset) {
    gpointer found = g_hash_table_lookup(table->exports, name);
    if (found) *offset = GPOINTER_TO_SIZE(found);
    return found != NULL;
}
