// Groups symbols by the name that they were cloned from, and tells namesakes apart by their files.
#include "symbolizer/clones.h"

#include <string.h>

struct clones {
    struct binary *binary;
    GHashTable *families;  // a stem to its struct function_symbol *; NULL until a clone is met
};

// Whether it was made for some of its callers' arguments.
static bool is_specialised(const char *symbol) {
    return strstr(symbol, ".constprop.") || strstr(symbol, ".specialized.");
}

static bool is_clone(const char *symbol) {
    return is_specialised(symbol) || strstr(symbol, ".isra.");
}

// A bare number stays, as it tells nested functions apart: `step.0`, `step.1`.
static char *stem_of(const char *symbol) {
    static const char *const suffixes[] = {".constprop.", ".isra.", ".specialized.",
                                           ".lto_priv.",  ".llvm.", "@"};
    size_t length = strlen(symbol);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        const char *found = strstr(symbol, suffixes[i]);
        if (found) length = MIN(length, (size_t)(found - symbol));
    }
    return g_strndup(symbol, length);
}

static void add_members(GHashTable *families, GArray *symbols) {
    for (guint i = 0; i < symbols->len; i++) {
        struct function_symbol *symbol = &g_array_index(symbols, struct function_symbol, i);
        if (symbol->is_plt_stub || strstr(symbol->name, ".cold")) continue;
        g_autofree char *stem = stem_of(symbol->name);
        GPtrArray *family = g_hash_table_lookup(families, stem);
        if (family) g_ptr_array_add(family, symbol);
    }
}

static GHashTable *find_families(const struct symbol_table *table) {
    GHashTable *families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < table->functions->len; i++) {
        const char *name = g_array_index(table->functions, struct function_symbol, i).name;
        if (is_clone(name)) g_hash_table_insert(families, stem_of(name), g_ptr_array_new());
    }
    add_members(families, table->functions);
    // A constructor's clone can be named after the variant that the table did not prefer.
    add_members(families, table->aliases);
    return families;
}

struct clones *clones_new(struct binary *binary) {
    return g_memdup2(&(struct clones){.binary = binary}, sizeof(struct clones));
}

void clones_free(struct clones *clones) {
    if (clones && clones->families) g_hash_table_unref(clones->families);
    g_free(clones);
}

// A mangled name with neither mark of internal linkage means one function in the whole program.
static bool is_unique_name(const char *symbol) {
    if (!g_str_has_prefix(symbol, "_Z") || strstr(symbol, "_GLOBAL__N")) return false;
    for (const char *mark = symbol; (mark = strchr(mark, 'L')); mark++) {
        if (g_ascii_isdigit(mark[1])) return false;
    }
    return true;
}

// A global function is linked beside the other functions of its file.
static bool lies_in_unit(const struct symbol_table *table, const struct function_symbol *global,
                         const struct function_symbol *local) {
    const struct function_symbol *first =
        symbol_table_find(table, MIN(global->offset, local->offset));
    const struct function_symbol *last =
        symbol_table_find(table, MAX(global->offset, local->offset));
    for (const struct function_symbol *each = first; first && last && each < last; each++) {
        if (each->unit && each->unit != local->unit) return false;
    }
    return true;
}

// After link-time optimisation or `strip -g`, no symbol has a file. But a source function gives
// each name once, and has at most one original and one clone that is not specialised.
static bool has_namesakes(const GPtrArray *family) {
    uint64_t offsets[2] = {0};
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < family->len; i++) {
        const struct function_symbol *member = family->pdata[i];
        const struct function_symbol *twin = g_hash_table_lookup(by_name, member->name);
        if (twin && twin->offset != member->offset) return true;
        g_hash_table_insert(by_name, (char *)member->name, (void *)member);
        if (is_specialised(member->name)) continue;
        uint64_t *offset = &offsets[is_clone(member->name)];
        if (*offset && *offset != member->offset) return true;
        *offset = member->offset;
    }
    return false;
}

static bool have_one_source(struct binary *binary, const GPtrArray *family,
                            const struct function_symbol *clone,
                            const struct function_symbol *other) {
    if ((clone->unit && clone->unit == other->unit) || is_unique_name(clone->name)) return true;
    struct source_index *sources = binary_sources(binary);
    if (sources) {
        struct source_position one = source_index_position(sources, clone->offset);
        struct source_position another = source_index_position(sources, other->offset);
        if (one.file && another.file) {
            return one.line == another.line && g_str_equal(one.file, another.file);
        }
    }
    if (other->unit) return false;
    return clone->unit ? lies_in_unit(binary->symbols, other, clone) : !has_namesakes(family);
}

// An original goes before a clone, and one in the clone's own file before any other.
static bool is_better(const struct function_symbol *one, const struct function_symbol *other,
                      const struct function_symbol *clone) {
    if (is_clone(one->name) != is_clone(other->name)) return is_clone(other->name);
    if (!is_clone(one->name) && (one->unit == clone->unit) != (other->unit == clone->unit)) {
        return one->unit == clone->unit;
    }
    return one->offset < other->offset;
}

uint64_t clones_original(struct clones *clones, const struct function_symbol *function) {
    if (!is_clone(function->name)) return function->offset;
    if (!clones->families) clones->families = find_families(clones->binary->symbols);
    g_autofree char *stem = stem_of(function->name);
    const GPtrArray *family = g_hash_table_lookup(clones->families, stem);
    const struct function_symbol *best = function;
    for (guint i = 0; family && i < family->len; i++) {
        const struct function_symbol *member = family->pdata[i];
        if (is_better(member, best, function) &&
            have_one_source(clones->binary, family, function, member)) {
            best = member;
        }
    }
    return best->offset;
}
