// Matches functions by signature, and among those of one signature by module and source file.
#include "report/compare/matching.h"

#include <inttypes.h>
#include <string.h>

// Neighbours in the sorted array of members.
struct span {
    struct member *first, *end;
};

// A signature's rows in one module and file of one side, while it seeks its partner.
struct definition {
    struct span span;
    int depth;  // of its file's path
    // What a partner must share in the current round. `tail` is NULL if the path is too short.
    const char *module, *tail;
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

// A row such as `[kernel]` has no symbol, but means the same in every build.
static bool is_nameless(const struct function *function) {
    return !*function->linkage && !g_str_has_suffix(function->func, "]");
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
        if (is_nameless(member.function)) identify_nameless(&member, &other_side);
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

// Checkouts differ in how their paths begin, so paths are compared by their last `parts` parts.
static const char *path_tail(const char *path, int parts) {
    const char *at = path + strlen(path);
    if (parts == 0) return at;
    for (; at > path; at--) {
        if (at[-1] == '/' && --parts == 0) return at;
    }
    return parts == 1 && *path ? path : NULL;
}

static int path_depth(const char *path) {
    int depth = 0;
    for (; *path; path++) depth += *path == '/';
    return depth;
}

static int compare_shared(const struct definition *one, const struct definition *other) {
    int order = strcmp(one->module, other->module);
    return order ? order : g_strcmp0(one->tail, other->tail);
}

static int compare_for_pairing(const void *left, const void *right) {
    const struct definition *one = left, *other = right;
    int order = compare_shared(one, other);
    if (!order) order = COMPARE(one->span.first->side, other->span.first->side);
    if (!order) order = COMPARE(one->depth, other->depth);
    return order ? order : COMPARE(one->span.first, other->span.first);
}

// Pairs those of the old, from `first`, and the new, from `middle`, whose depths differ by at most
// `change`. Returns how many pairs that made.
static ptrdiff_t pair_by_depth(struct definition *first, struct definition *middle,
                               struct definition *end, int change, guint *last_group) {
    ptrdiff_t pairs = 0;
    for (struct definition *old = first, *new = middle; old < middle &&new < end;) {
        if (old->span.first->group || old->depth < new->depth - change) {
            old++;
        } else if (new->span.first->group || new->depth < old->depth - change) {
            new ++;
        } else {
            set_group(old->span, ++*last_group);
            set_group(new->span, *last_group);
            pairs++;
        }
    }
    return pairs;
}

// Any old one of these may pair with any new one. The least change of depth decides.
static void pair_equals(struct definition *first, struct definition *end, guint *last_group) {
    struct definition *middle = first;
    while (middle < end && middle->span.first->side == OLD) middle++;
    ptrdiff_t wanted = MIN(middle - first, end - middle);
    for (int change = 0; wanted > 0; change++) {
        wanted -= pair_by_depth(first, middle, end, change, last_group);
    }
}

// Pairs the definitions whose paths end in the same `parts` parts, and removes them from `open`.
// Sorting finds them without trying each old one against each new one.
static void pair_round(GArray *open, bool same_module, int parts, guint *last_group) {
    struct definition *all = (struct definition *)open->data;
    for (guint i = 0; i < open->len; i++) {
        all[i].module = same_module ? all[i].span.first->module : "";
        all[i].tail = path_tail(all[i].span.first->file, parts);
    }
    g_array_sort(open, compare_for_pairing);
    for (guint first = 0, end = 0; first < open->len; first = end) {
        while (end < open->len && compare_shared(&all[first], &all[end]) == 0) end++;
        if (all[first].tail) pair_equals(all + first, all + end, last_group);
    }
    guint kept = 0;
    for (guint i = 0; i < open->len; i++) {
        if (!all[i].span.first->group) all[kept++] = all[i];
    }
    g_array_set_size(open, kept);
}

// A function may change its folder, and one of its module or, if it has no namesake, its file.
static void pair_definitions(struct span namesakes, guint *last_group) {
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct definition));
    int most_parts = 0, counts[SIDES] = {0};
    FOR_EACH_SPAN(span, namesakes, compare_definitions) {
        counts[span.first->side]++;
        struct definition definition = {.span = span, .depth = path_depth(span.first->file)};
        most_parts = MAX(most_parts, definition.depth + 1);
        if (!span.first->group) g_array_append_val(open, definition);
    }
    if (counts[OLD] == 1 && counts[NEW] == 1) pair_round(open, true, 0, last_group);
    for (int same_module = 1; same_module >= 0; same_module--) {
        for (int parts = most_parts; parts > 0 && open->len > 1; parts--) {
            pair_round(open, same_module, parts, last_group);
        }
    }
}

// Group 0 stands for none so far.
static void group_namesakes(struct span namesakes, guint *last_group) {
    FOR_EACH_SPAN(in_module, namesakes, compare_modules) {
        if (lacks_files(in_module)) set_group(in_module, ++*last_group);
    }
    pair_definitions(namesakes, last_group);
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
