// Matches functions by signature, and among those of one signature by module and source file.
#include "report/compare/matching.h"

#include <inttypes.h>
#include <string.h>

// Neighbours in the sorted array of members.
struct span {
    struct member *first, *end;
};

// Two definitions of a signature that may be the same one.
struct candidate {
    struct span old, new;
    bool same_module;
    int shared_parts, depth_change;
};

static char *code_key(const struct function *function) {
    return g_strdup_printf("%s+%" PRIx64, function->build_id, function->offset);
}

// Finds a profile's functions by their build-id and offset, and knows its build-ids.
struct code_index {
    GHashTable *functions, *builds;
};

static struct code_index index_code(const struct profile *profile) {
    struct code_index index = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                               g_hash_table_new(g_str_hash, g_str_equal)};
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        const struct function *function = profile_function(profile, id);
        if (!*function->build_id) continue;
        g_hash_table_insert(index.functions, code_key(function), (void *)function);
        g_hash_table_add(index.builds, (char *)function->build_id);
    }
    return index;
}

// An offset identifies a function only within one build.
static void identify_nameless(struct member *member, const struct code_index *other_side) {
    g_autofree char *key = code_key(member->function);
    const struct function *twin = g_hash_table_lookup(other_side->functions, key);
    member->pooled = !g_hash_table_contains(other_side->builds, member->function->build_id);
    // A nameless signature holds the module's name, so both sides take the new one.
    if (twin && (*twin->linkage || member->side == OLD)) member->function = twin;
}

static void add_members(GArray *members, struct table *const tables[SIDES], enum side side,
                        GHashTable *module_pairs) {
    struct code_index other_side = index_code(tables[side == OLD ? NEW : OLD]->profile);
    for (guint i = 0; i < tables[side]->rows->len; i++) {
        struct member member = {.side = side, .row = table_row(tables[side], i)};
        member.function = profile_function(tables[side]->profile, member.row->function);
        if (!*member.function->linkage) identify_nameless(&member, &other_side);
        const char *successor = g_hash_table_lookup(module_pairs, member.function->module);
        member.module = successor ? successor : member.function->module;
        member.signature = member.pooled ? UNNAMED_FUNCTIONS : member.function->signature;
        member.file = member.pooled ? "" : member.function->file;
        g_array_append_val(members, member);
    }
    g_hash_table_unref(other_side.functions);
    g_hash_table_unref(other_side.builds);
}

// Each of these orders refines the one before.

static int compare_signatures(const void *left, const void *right) {
    const struct member *one = left, *other = right;
    return strcmp(one->signature, other->signature);
}

static int compare_modules(const void *left, const void *right) {
    const struct member *one = left, *other = right;
    int order = compare_signatures(one, other);
    return order ? order : strcmp(one->module, other->module);
}

static int compare_definitions(const void *left, const void *right) {
    const struct member *one = left, *other = right;
    int order = compare_modules(one, other);
    if (!order) order = COMPARE(one->side, other->side);
    return order ? order : strcmp(one->file, other->file);
}

// The members from `first` on that are equal to it; empty at the end of `within`.
static struct span equal_span(struct member *first, struct span within, GCompareFunc compare) {
    struct span span = {first, first};
    while (span.end < within.end && compare(first, span.end) == 0) span.end++;
    return span;
}

#define FOR_EACH_SPAN(name, within, compare)                             \
    for (struct span name = equal_span((within).first, within, compare); \
         (name).first < (name).end; (name) = equal_span((name).end, within, compare))

static void set_group(struct span span, guint group) {
    for (struct member *member = span.first; member < span.end; member++) member->group = group;
}

// Where one profile knows no file, nothing tells the other's namesakes apart either.
static bool lacks_files(struct span span) {
    bool present[SIDES] = {false}, has_file[SIDES] = {false};
    for (const struct member *member = span.first; member < span.end; member++) {
        present[member->side] = true;
        has_file[member->side] |= *member->file != '\0';
    }
    return present[OLD] && present[NEW] && !(has_file[OLD] && has_file[NEW]);
}

// Checkouts differ in how their paths begin, so paths are compared from the end.
static int count_shared_parts(const char *one, const char *other) {
    size_t i = strlen(one), j = strlen(other);
    int parts = 0;
    for (; i > 0 && j > 0 && one[i - 1] == other[j - 1]; i--, j--) parts += one[i - 1] == '/';
    bool both_at_start = (i == 0 || one[i - 1] == '/') && (j == 0 || other[j - 1] == '/');
    return parts + (both_at_start && one[i] != '\0');
}

static int path_depth(const char *path) {
    int depth = 0;
    for (; *path; path++) depth += *path == '/';
    return depth;
}

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *one = left, *other = right;
    if (one->same_module != other->same_module) return other->same_module - one->same_module;
    if (one->shared_parts != other->shared_parts) return other->shared_parts - one->shared_parts;
    return one->depth_change - other->depth_change;
}

// A function may change its folder, and one of its module or, if it has no namesake, its file.
static void consider(GArray *candidates, struct span old, struct span new, bool has_namesakes) {
    struct candidate candidate = {
        .old = old,
        .new = new,
        .same_module = g_str_equal(old.first->module, new.first->module),
        .shared_parts = count_shared_parts(old.first->file, new.first->file),
    };
    if (candidate.shared_parts == 0 && (!candidate.same_module || has_namesakes)) return;
    candidate.depth_change = abs(path_depth(old.first->file) - path_depth(new.first->file));
    g_array_append_val(candidates, candidate);
}

static GArray *list_candidates(struct span namesakes) {
    g_autoptr(GArray) old = g_array_new(FALSE, FALSE, sizeof(struct span));
    g_autoptr(GArray) new = g_array_new(FALSE, FALSE, sizeof(struct span));
    FOR_EACH_SPAN(definition, namesakes, compare_definitions) {
        g_array_append_val(definition.first->side == OLD ? old : new, definition);
    }
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (guint i = 0; i < old->len; i++) {
        for (guint j = 0; j < new->len; j++) {
            consider(candidates, g_array_index(old, struct span, i),
                     g_array_index(new, struct span, j), old->len > 1 || new->len > 1);
        }
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

// Group 0 stands for none so far.
static void group_namesakes(struct span namesakes, guint *last_group) {
    FOR_EACH_SPAN(in_module, namesakes, compare_modules) {
        if (lacks_files(in_module)) set_group(in_module, ++*last_group);
    }
    g_autoptr(GArray) candidates = list_candidates(namesakes);
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (candidate->old.first->group || candidate->new.first->group) continue;
        set_group(candidate->old, ++*last_group);
        set_group(candidate->new, *last_group);
    }
    FOR_EACH_SPAN(definition, namesakes, compare_definitions) {
        if (!definition.first->group) set_group(definition, ++*last_group);
    }
}

static int compare_groups(const void *left, const void *right) {
    const struct member *one = left, *other = right;
    return COMPARE(one->group, other->group);
}

GArray *matching_find(struct table *const tables[SIDES], GHashTable *module_pairs) {
    GArray *members = g_array_new(FALSE, FALSE, sizeof(struct member));
    add_members(members, tables, OLD, module_pairs);
    add_members(members, tables, NEW, module_pairs);
    if (members->len == 0) return members;
    g_array_sort(members, compare_definitions);
    struct member *first = &g_array_index(members, struct member, 0);
    struct span all = {first, first + members->len};
    guint last_group = 0;
    FOR_EACH_SPAN(namesakes, all, compare_signatures) {
        group_namesakes(namesakes, &last_group);
    }
    g_array_sort(members, compare_groups);
    return members;
}
