// Merges, selects and bounds call paths.
#include "report/exports/stacks.h"

#include "report/exports/labels.h"
#include "report/model/paths.h"

struct builder {
    GPtrArray *stacks;
    GHashTable *known;  // the same stacks, as a set
    uint32_t room;      // for more that are not marked
};

// What becomes of one ranked path.
struct placement {
    bool selected;  // it goes through a matching function
    bool needed;    // it, or a path below it, is selected
    struct stack *stack;
};

static guint hash_stack(const void *key) {
    const struct stack *stack = key;
    uint64_t mixed = (uintptr_t)stack->parent +
                     ((uint64_t)stack->part << 32 | stack->function) * UINT64_C(0x9e3779b97f4a7c15);
    return (guint)(mixed ^ mixed >> 32);
}

static gboolean same_stack(const void *left, const void *right) {
    const struct stack *one = left, *other = right;
    return one->parent == other->parent && one->function == other->function &&
           one->part == other->part;
}

static struct stack *find_or_add(struct builder *builder, uint32_t part, struct stack *parent,
                                 uint32_t function) {
    if (parent && parent->function == NO_FUNCTION) return parent;
    struct stack wanted = {part, parent, function, .depth = parent ? parent->depth + 1 : 1};
    struct stack *stack = g_hash_table_lookup(builder->known, &wanted);
    if (!stack && (builder->room == 0 || wanted.depth > DEEPEST_STACK)) {
        wanted.function = NO_FUNCTION;
        stack = g_hash_table_lookup(builder->known, &wanted);
    }
    if (stack) return stack;
    if (wanted.function != NO_FUNCTION) builder->room--;
    stack = g_memdup2(&wanted, sizeof wanted);
    g_hash_table_add(builder->known, stack);
    g_ptr_array_add(builder->stacks, stack);
    return stack;
}

// A new array, indexed by function id.
static bool *matching_functions(const struct profile *profile, const char *match) {
    bool *matching = g_new0(bool, profile->functions->len);
    g_autoptr(Table) table = view_table(&(struct view){.match = match}, profile, 0);
    for (guint i = 0; i < table->rows->len; i++) matching[table_row(table, i)->function] = true;
    return matching;
}

static struct placement *select_paths(const struct profile *profile, const GArray *ranking,
                                      const char *match) {
    g_autofree bool *matching = match ? matching_functions(profile, match) : NULL;
    struct placement *placements = g_new0(struct placement, ranking->len);
    for (guint i = 0; i < ranking->len; i++) {
        const struct path *path = &g_array_index(ranking, struct ranked_path, i).path;
        placements[i].selected = !matching || matching[path->function] ||
                                 (path->parent != NO_PARENT && placements[path->parent].selected);
    }
    for (guint i = ranking->len; i-- > 0;) {
        uint32_t parent = g_array_index(ranking, struct ranked_path, i).path.parent;
        placements[i].needed |= placements[i].selected;
        if (parent != NO_PARENT) placements[parent].needed |= placements[i].needed;
    }
    return placements;
}

static uint32_t part_of(const struct profile *profile, enum scope_kind parts, uint32_t thread) {
    if (parts == SCOPE_THREAD) return thread;
    return parts == SCOPE_PROCESS ? profile_thread(profile, thread)->process : 0;
}

static int compare_parts(const void *left, const void *right) {
    const struct stack *const *one = left, *const *other = right;
    return COMPARE((*one)->part, (*other)->part);
}

GPtrArray *stacks_new(const struct profile *profile, const struct view *view,
                      enum scope_kind parts) {
    g_autoptr(GArray) ranking = paths_rank(profile);
    g_autofree struct placement *placements = select_paths(profile, ranking, view->match);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_stack, same_stack);
    struct builder builder = {g_ptr_array_new_with_free_func(g_free), known,
                              view_limit(view, ranking->len)};
    for (guint i = 0; i < ranking->len; i++) {
        if (!placements[i].needed) continue;
        const struct ranked_path *entry = &g_array_index(ranking, struct ranked_path, i);
        const struct path *path = &entry->path;
        struct stack *parent = path->parent == NO_PARENT ? NULL : placements[path->parent].stack;
        struct stack *stack =
            find_or_add(&builder, part_of(profile, parts, entry->thread), parent, path->function);
        placements[i].stack = stack;
        if (!placements[i].selected) continue;
        stack->ncalls = amount_add(stack->ncalls, path->ncalls);
        stack->tottime_ns += path->tottime_ns;
    }
    g_ptr_array_sort(builder.stacks, compare_parts);  // stable
    return builder.stacks;
}

void stack_spell(const struct stack *stack, uint32_t functions[static DEEPEST_STACK + 1]) {
    for (; stack; stack = stack->parent) functions[stack->depth - 1] = stack->function;
}

char *stacks_part_label(const struct profile *profile, enum scope_kind parts, uint32_t part) {
    return parts == SCOPE_THREAD ? label_thread(profile, part) : label_process(profile, part);
}
