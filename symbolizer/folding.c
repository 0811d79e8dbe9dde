// Tells folded functions from aliases. Both are names for one address, but an alias was never
// compiled, so DWARF describes no code for it.
//
// lld and mold keep a folded function's symbol, and move its DWARF to an address that holds
// nothing. gold moves its DWARF to the survivor's address, and drops its symbol if that is local.
#include "symbolizer/folding.h"

#include "symbolizer/names.h"

struct folding {
    struct binary *binary;
    bool is_by_gold, linker_can_fold;
    GHashTable *displaced;  // the set of names in DWARF whose code is nowhere; NULL until read
    GHashTable *described;  // under gold, an offset to the set of its functions' signatures
};

static bool comment_holds(const struct elf_file *file, const char *text) {
    Elf_Data *data = elf_getdata(elf_file_section_named(file, ".comment"), NULL);
    return data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text));
}

struct folding *folding_new(struct binary *binary) {
    const struct elf_file *file = binary->debug ? binary->debug : binary->code;
    struct folding *folding = g_new0(struct folding, 1);
    folding->binary = binary;
    folding->is_by_gold = elf_file_section_named(file, ".note.gnu.gold-version");
    folding->linker_can_fold =
        folding->is_by_gold || comment_holds(file, "LLD") || comment_holds(file, "mold ");
    return folding;
}

void folding_free(struct folding *folding) {
    if (!folding) return;
    g_clear_pointer(&folding->displaced, g_hash_table_unref);
    g_clear_pointer(&folding->described, g_hash_table_unref);
    g_free(folding);
}

// A set of signatures, each with its func. Names with one signature, such as the several of a
// constructor, are one function.
static GHashTable *new_names(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_name(GHashTable *set, struct names names) {
    g_hash_table_insert(set, names.signature, names.func);
}

// Where DWARF has no linkage name, func is all that it can be compared with a symbol by.
static void note_function(const struct described_function *function, void *context) {
    struct folding *folding = context;
    if (!symbol_table_find(folding->binary->symbols, function->offset)) {
        struct names names = names_from_symbol(function->name);
        g_hash_table_add(folding->displaced, names.signature);
        g_free(names.func);
    } else if (folding->is_by_gold) {
        gpointer key = GSIZE_TO_POINTER(function->offset);
        GHashTable *set = g_hash_table_lookup(folding->described, key);
        if (!set) g_hash_table_insert(folding->described, key, set = new_names());
        add_name(set, names_from_symbol(function->name));
    }
}

// False when there is no DWARF.
static bool read_descriptions(struct folding *folding) {
    struct source_index *sources = binary_sources(folding->binary);
    if (!sources || folding->displaced) return sources != NULL;
    folding->displaced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    folding->described =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    source_index_each_function(sources, note_function, folding);
    return true;
}

static GHashTable *names_in_symbols(const struct symbol_table *table, uint64_t offset) {
    GHashTable *set = new_names();
    guint count = 0;
    const struct function_symbol *aliases = symbol_table_aliases(table, offset, &count);
    for (guint i = 0; i < count; i++) add_name(set, names_from_symbol(aliases[i].name));
    return set;
}

// DWARF does not number lambdas.
static bool was_displaced(const struct folding *folding, const char *signature, const char *func) {
    if (g_hash_table_contains(folding->displaced, signature)) return true;
    g_autofree char *unnumbered = g_strdup(func);
    for (char *mark = unnumbered; (mark = strchr(mark, '#'));) {
        const char *rest = mark + 1 + strspn(mark + 1, G_CSET_DIGITS);
        memmove(mark, rest, strlen(rest) + 1);
    }
    return g_hash_table_contains(folding->displaced, unnumbered);
}

// Leaves those that were folded away, and the one that survived.
static void drop_aliases(struct folding *folding, uint64_t offset, GHashTable *set) {
    g_autofree char *name = source_index_symbol(binary_sources(folding->binary), offset);
    struct names survivor = names_from_symbol(name ? name : "");
    bool has_survivor = false;
    GHashTableIter all;
    g_hash_table_iter_init(&all, set);
    for (void *signature, *func; g_hash_table_iter_next(&all, &signature, &func);) {
        if (!was_displaced(folding, signature, func)) {
            g_hash_table_iter_remove(&all);
        } else if (g_str_equal(signature, survivor.signature) ||
                   g_str_equal(func, survivor.signature)) {
            has_survivor = true;  // a discarded copy of it, from another file, was displaced
        }
    }
    if (name && !has_survivor) return add_name(set, survivor);
    g_free(survivor.func);
    g_free(survivor.signature);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *list_if_several(GHashTable *set) {
    if (!set || g_hash_table_size(set) < 2) return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter all;
    g_hash_table_iter_init(&all, set);
    for (void *func; g_hash_table_iter_next(&all, NULL, &func);) {
        g_ptr_array_add(names, g_strdup(func));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

GPtrArray *folding_find(struct folding *folding, uint64_t offset) {
    if (!folding->linker_can_fold) return NULL;
    if (folding->is_by_gold && read_descriptions(folding)) {
        return list_if_several(g_hash_table_lookup(folding->described, GSIZE_TO_POINTER(offset)));
    }
    g_autoptr(GHashTable) set = names_in_symbols(folding->binary->symbols, offset);
    if (g_hash_table_size(set) > 1 && read_descriptions(folding)) {
        drop_aliases(folding, offset, set);
    }
    return list_if_several(set);
}
