// Sums the edges of two profiles by the groups in which their callers and callees were matched.
#include "report/compare/caller_changes.h"

#include "report/compare/sampling_error.h"

struct grouped_edge {
    guint callee, caller;
    enum side side;
    const struct edge *edge;
};

static int compare_groups(const void *left, const void *right) {
    const struct grouped_edge *one = left, *other = right;
    return one->callee != other->callee ? COMPARE(one->callee, other->callee)
                                        : COMPARE(one->caller, other->caller);
}

static void collect(GArray *grouped, const struct difference *difference, enum side side,
                    const struct table *table, bool selected_only) {
    const guint *groups = difference->groups[side];
    for (guint i = 0; i < table->edges->len; i++) {
        const struct edge *edge = &g_array_index(table->edges, struct edge, i);
        struct grouped_edge entry = {groups[edge->callee], groups[edge->caller], side, edge};
        if (selected_only && !difference_group(difference, entry.callee)->selected) continue;
        g_array_append_val(grouped, entry);
    }
}

static void add_edge(struct change *change, const struct grouped_edge *entry,
                     const struct measure_list *list) {
    struct amounts *sum = &change->sides[entry->side];
    bool is_first = sum->functions++ == 0;
    for (const enum measure *each = list->at; each < list->at + list->count; each++) {
        uint64_t amount = edge_amount(entry->edge, *each);
        sum->of[*each] = is_first ? amount : measure_combine(*each, sum->of[*each], amount);
    }
}

static struct change start_change(const struct difference *difference,
                                  const struct grouped_edge *entry) {
    const struct change *callee = difference_group(difference, entry->callee);
    struct change change = {.function = callee->function,
                            .group = entry->callee,
                            .caller_group = entry->caller,
                            .selected = callee->selected};
    for (enum side side = OLD; side < SIDES; side++) {
        change.sides[side].throttled = callee->sides[side].throttled;
    }
    return change;
}

GArray *caller_changes_new(const struct difference *difference, bool selected_only) {
    g_autoptr(Table) old = table_new(difference->profiles[OLD], (struct scope){.kind = SCOPE_ALL});
    g_autoptr(Table) new = table_new(difference->profiles[NEW], (struct scope){.kind = SCOPE_ALL});
    g_autoptr(GArray) grouped = g_array_new(FALSE, FALSE, sizeof(struct grouped_edge));
    collect(grouped, difference, OLD, old, selected_only);
    collect(grouped, difference, NEW, new, selected_only);
    g_array_sort(grouped, compare_groups);

    struct measure_list list = measures_in(IN_CALLERS, MEASURES_ALL);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    for (guint i = 0; i < grouped->len;) {
        const struct grouped_edge *entries = (const struct grouped_edge *)grouped->data;
        const struct grouped_edge *first = &entries[i];
        struct change change = start_change(difference, first);
        while (i < grouped->len && compare_groups(first, &entries[i]) == 0) {
            add_edge(&change, &entries[i++], &list);
        }
        change.within_error = sampling_error_covers(difference, &change);
        g_array_append_val(changes, change);
    }
    changes_sort(changes, difference->metric);
    return changes;
}
