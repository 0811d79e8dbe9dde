// Pairs renamed modules: by their names without versions, and by the functions that they share.
#include "report/compare/module_pairs.h"

#include <string.h>

struct candidate {
    const char *old, *new;
    bool same_stem;
    guint shared;
};

// Maps each module's name to the set of its named functions' signatures.
static GHashTable *list_modules(const struct table *table) {
    GHashTable *modules =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
    for (guint i = 0; i < table->rows->len; i++) {
        const struct function *function =
            profile_function(table->profile, table_row(table, i)->function);
        GHashTable *signatures = g_hash_table_lookup(modules, function->module);
        if (!signatures) {
            signatures = g_hash_table_new(g_str_hash, g_str_equal);
            g_hash_table_insert(modules, (char *)function->module, signatures);
        }
        if (*function->linkage) g_hash_table_add(signatures, (char *)function->signature);
    }
    return modules;
}

// `libz` for libz.so.1.3 and libz-1.3.so.
static size_t stem_length(const char *name) {
    size_t length = 0;
    for (; name[length]; length++) {
        const char *rest = name + length;
        bool is_version = strchr(".-", *rest) && g_ascii_isdigit(rest[1]);
        if (is_version || g_str_equal(rest, ".so") || g_str_has_prefix(rest, ".so.")) break;
    }
    return length;
}

static bool have_same_stem(const char *one, const char *other) {
    return stem_length(one) == stem_length(other) && strncmp(one, other, stem_length(one)) == 0;
}

static guint count_shared(GHashTable *one, GHashTable *other) {
    GHashTableIter signatures;
    g_hash_table_iter_init(&signatures, one);
    guint shared = 0;
    for (void *signature = NULL; g_hash_table_iter_next(&signatures, &signature, NULL);) {
        shared += g_hash_table_contains(other, signature);
    }
    return shared;
}

static bool is_plausible(const struct candidate *candidate, GHashTable *old, GHashTable *new) {
    guint fewer = MIN(g_hash_table_size(old), g_hash_table_size(new));
    return candidate->same_stem || (candidate->shared > 0 && 2 * candidate->shared >= fewer) ||
           (g_hash_table_contains(old, "main") && g_hash_table_contains(new, "main"));
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *one = left, *other = right;
    if (one->same_stem != other->same_stem) return COMPARE(other->same_stem, one->same_stem);
    if (one->shared != other->shared) return COMPARE(other->shared, one->shared);
    int order = strcmp(one->old, other->old);
    return order ? order : strcmp(one->new, other->new);
}

static GPtrArray *names_missing_from(GHashTable *modules, GHashTable *others) {
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, modules);
    for (void *name = NULL; g_hash_table_iter_next(&all, &name, NULL);) {
        if (!g_hash_table_contains(others, name)) g_ptr_array_add(names, name);
    }
    return names;
}

// The best come first.
static GArray *list_candidates(GHashTable *old, GHashTable *new) {
    g_autoptr(GPtrArray) vanished = names_missing_from(old, new);
    g_autoptr(GPtrArray) appeared = names_missing_from(new, old);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (guint i = 0; i < vanished->len; i++) {
        for (guint j = 0; j < appeared->len; j++) {
            struct candidate candidate = {.old = vanished->pdata[i], .new = appeared->pdata[j]};
            GHashTable *before = g_hash_table_lookup(old, candidate.old);
            GHashTable *after = g_hash_table_lookup(new, candidate.new);
            candidate.same_stem = have_same_stem(candidate.old, candidate.new);
            candidate.shared = count_shared(before, after);
            // With no name in either, being the only module left on each side is all the evidence.
            bool both_stripped = g_hash_table_size(before) + g_hash_table_size(after) == 0;
            if (is_plausible(&candidate, before, after) ||
                (both_stripped && vanished->len == 1 && appeared->len == 1)) {
                g_array_append_val(candidates, candidate);
            }
        }
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

GHashTable *module_pairs_find(const struct table *old, const struct table *new) {
    g_autoptr(GHashTable) old_modules = list_modules(old);
    g_autoptr(GHashTable) new_modules = list_modules(new);
    g_autoptr(GArray) candidates = list_candidates(old_modules, new_modules);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *pairs = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (!g_hash_table_contains(pairs, candidate->old) &&
            g_hash_table_add(taken, (char *)candidate->new)) {
            g_hash_table_insert(pairs, (char *)candidate->old, (char *)candidate->new);
        }
    }
    return pairs;
}
