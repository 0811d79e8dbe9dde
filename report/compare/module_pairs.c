// Pairs renamed modules: by their names without versions, and by the functions that they share.
#include "report/compare/module_pairs.h"

#include <string.h>

// A module is compared with this many others at a time, so that the work grows with their number
// and not with its square.
enum { MOST_CANDIDATES = 16 };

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

static bool have_same_stem(const char *old, const char *new) {
    return stem_length(old) == stem_length(new) && strncmp(old, new, stem_length(old)) == 0;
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

static int compare_names(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

// The names, sorted, of the modules that are neither in `others` nor in `paired`.
static GPtrArray *names_left(GHashTable *modules, GHashTable *others, GHashTable *paired) {
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter all;
    g_hash_table_iter_init(&all, modules);
    for (void *name = NULL; g_hash_table_iter_next(&all, &name, NULL);) {
        if (!g_hash_table_contains(others, name) && !g_hash_table_contains(paired, name)) {
            g_ptr_array_add(names, name);
        }
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

// What may tie a module to another (char *): its stem, marked with a slash, and its signatures.
static GPtrArray *list_traits(GHashTable *modules, const char *name) {
    GPtrArray *traits = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(traits, g_strdup_printf("/%.*s", (int)stem_length(name), name));
    GHashTableIter all;
    g_hash_table_iter_init(&all, g_hash_table_lookup(modules, name));
    for (void *signature = NULL; g_hash_table_iter_next(&all, &signature, NULL);) {
        g_ptr_array_add(traits, g_strdup(signature));
    }
    return traits;
}

// Maps each trait to the names of the modules that have it.
static GHashTable *index_traits(GHashTable *modules, const GPtrArray *names) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(GPtrArray) traits = list_traits(modules, names->pdata[i]);
        for (guint j = 0; j < traits->len; j++) {
            GPtrArray *holders = g_hash_table_lookup(index, traits->pdata[j]);
            if (!holders) {
                holders = g_ptr_array_new();
                g_hash_table_insert(index, g_strdup(traits->pdata[j]), holders);
            }
            g_ptr_array_add(holders, names->pdata[i]);
        }
    }
    return index;
}

static int compare_lengths(const void *left, const void *right) {
    return COMPARE((*(GPtrArray *const *)left)->len, (*(GPtrArray *const *)right)->len);
}

// The modules that share its rarest traits. Of the many that have a common one, those are taken
// whose place in the order of names is like its own, `place`, which is from 0 to 1.
static GPtrArray *choose_partners(const GPtrArray *traits, GHashTable *index, double place) {
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    for (guint i = 0; i < traits->len; i++) {
        GPtrArray *holders = g_hash_table_lookup(index, traits->pdata[i]);
        if (holders) g_ptr_array_add(lists, holders);
    }
    g_ptr_array_sort(lists, compare_lengths);
    GPtrArray *partners = g_ptr_array_new();
    for (guint i = 0; i < lists->len; i++) {
        const GPtrArray *holders = lists->pdata[i];
        guint first = (guint)(place * holders->len + 0.5);
        for (guint j = 0; j < holders->len && partners->len < MOST_CANDIDATES; j++) {
            char *name = holders->pdata[(first + j) % holders->len];
            if (!g_ptr_array_find(partners, name, NULL)) g_ptr_array_add(partners, name);
        }
    }
    return partners;
}

struct pairing {
    GHashTable *old, *new;  // from list_modules
    GHashTable *pairs;      // old name to new name
    GHashTable *taken;      // the set of the latter
};

static void consider(GArray *candidates, const struct pairing *pairing, const char *old,
                     const char *new) {
    GHashTable *before = g_hash_table_lookup(pairing->old, old);
    GHashTable *after = g_hash_table_lookup(pairing->new, new);
    struct candidate candidate = {old, new, have_same_stem(old, new), count_shared(before, after)};
    if (is_plausible(&candidate, before, after)) g_array_append_val(candidates, candidate);
}

// The best come first.
static GArray *list_candidates(const struct pairing *pairing) {
    g_autoptr(GPtrArray) vanished = names_left(pairing->old, pairing->new, pairing->pairs);
    g_autoptr(GPtrArray) appeared = names_left(pairing->new, pairing->old, pairing->taken);
    g_autoptr(GHashTable) index = index_traits(pairing->new, appeared);
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (guint i = 0; i < vanished->len; i++) {
        g_autoptr(GPtrArray) traits = list_traits(pairing->old, vanished->pdata[i]);
        g_autoptr(GPtrArray) partners = choose_partners(traits, index, (double)i / vanished->len);
        for (guint j = 0; j < partners->len; j++) {
            consider(candidates, pairing, vanished->pdata[i], partners->pdata[j]);
        }
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

// Returns whether it found any pair.
static bool pair_best(struct pairing *pairing) {
    g_autoptr(GArray) candidates = list_candidates(pairing);
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (!g_hash_table_contains(pairing->pairs, candidate->old) &&
            g_hash_table_add(pairing->taken, (char *)candidate->new)) {
            g_hash_table_insert(pairing->pairs, (char *)candidate->old, (char *)candidate->new);
        }
    }
    return candidates->len > 0;
}

// With no name in either, being the only module left on each side is all the evidence.
static bool pair_stripped(struct pairing *pairing) {
    g_autoptr(GPtrArray) vanished = names_left(pairing->old, pairing->new, pairing->pairs);
    g_autoptr(GPtrArray) appeared = names_left(pairing->new, pairing->old, pairing->taken);
    if (vanished->len != 1 || appeared->len != 1) return false;
    if (g_hash_table_size(g_hash_table_lookup(pairing->old, vanished->pdata[0])) > 0) return false;
    if (g_hash_table_size(g_hash_table_lookup(pairing->new, appeared->pdata[0])) > 0) return false;
    return g_hash_table_insert(pairing->pairs, vanished->pdata[0], appeared->pdata[0]);
}

GHashTable *module_pairs_find(const struct table *old, const struct table *new) {
    g_autoptr(GHashTable) old_modules = list_modules(old);
    g_autoptr(GHashTable) new_modules = list_modules(new);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    struct pairing pairing = {old_modules, new_modules, g_hash_table_new(g_str_hash, g_str_equal),
                              taken};
    if (pair_stripped(&pairing)) return pairing.pairs;
    while (pair_best(&pairing)) continue;
    return pairing.pairs;
}
