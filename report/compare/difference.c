// Sums the matched functions of two profiles, and orders them by how much they changed.
#include "report/compare/difference.h"

#include <string.h>

#include "report/compare/caveats.h"
#include "report/compare/module_pairs.h"
#include "report/compare/sampling_error.h"
#include "report/formats/sample_notes.h"
#include "report/model/view.h"

// What is known of one profile's functions, indexed by id.
struct side_index {
    const struct profile *profile;
    guint *groups;
    bool *selected;
};

static struct side_index index_side(const struct difference *difference, const GArray *members,
                                    enum side side) {
    const struct profile *profile = difference->profiles[side];
    guint count = profile->functions->len;
    struct side_index index = {profile, g_new0(guint, count), g_new0(bool, count)};
    for (guint i = 0; i < members->len; i++) {
        const struct member *member = &g_array_index(members, struct member, i);
        if (member->side == side) index.groups[member->row->function] = member->group;
    }
    g_autoptr(Table) table = view_table(&(struct view){.match = difference->match}, profile, 0);
    for (guint i = 0; i < table->rows->len; i++) {
        index.selected[table_row(table, i)->function] = true;
    }
    return index;
}

static void add_edge(struct amounts *amounts, const struct edge *edge, bool is_recursion) {
    struct row part = row_from_edges(edge);
    for (enum measure each = 0; each < MEASURES; each++) {
        if (is_recursion && measures[each].share) continue;
        amounts->of[each] = measure_combine(each, amounts->of[each], row_amount(&part, each));
    }
}

static void add_member(struct change *change, const struct member *member,
                       const struct side_index *index) {
    const struct row *row = member->row;
    struct amounts *amounts = &change->sides[member->side];
    // A sum of calls that starts from 0 would be 0 even if none was counted.
    if (amounts->functions++ == 0) amounts->of[MEASURE_NCALLS] = NOT_MEASURED;
    amounts->throttled |= profile_function(index->profile, row->function)->throttled;
    for (const struct edge *edge = row->callers; edge < row->callers + row->caller_count; edge++) {
        // One variant of a destructor that calls another is recursion, once they are one row.
        add_edge(amounts, edge,
                 edge->caller != row->function && index->groups[edge->caller] == member->group);
    }
    change->group = member->group;
    change->selected |= index->selected[row->function];
    if (member->side == OLD && change->sides[NEW].functions > 0) return;
    change->function = *member->function;
    if (member->pooled) change->function.func = change->function.signature = member->signature;
}

static void sum_groups(struct difference *difference, const GArray *members) {
    struct side_index indexes[SIDES] = {index_side(difference, members, OLD),
                                        index_side(difference, members, NEW)};
    for (guint i = 0; i < members->len; i++) {
        const struct member *member = &g_array_index(members, struct member, i);
        g_array_set_size(difference->all, member->group);
        add_member(&g_array_index(difference->all, struct change, member->group - 1), member,
                   &indexes[member->side]);
    }
    for (enum side side = OLD; side < SIDES; side++) {
        difference->groups[side] = indexes[side].groups;
        g_free(indexes[side].selected);
    }
}

static void set_lengths(struct amounts *amounts, const struct lengths *lengths,
                        enum measure metric) {
    for (enum measure each = MEASURES; each < ROW_MEASURES; each++) {
        struct percentile percentile = lengths_percentile(lengths, measures[each].percentile);
        amounts->of[each] = percentile.ns;
        if (each == metric) amounts->judged = percentile;
    }
}

// Percentiles do not add up, so each group's are taken from the sum of its members' buckets.
static void sum_lengths(struct difference *difference, const struct table *table, enum side side) {
    g_autoptr(GArray) sums = lengths_array_new();  // each `function` is a group
    for (guint i = 0; i < table->lengths->len; i++) {
        struct lengths lengths = g_array_index(table->lengths, struct lengths, i);
        lengths.function = difference->groups[side][lengths.function];
        lengths_array_add(sums, &lengths);
    }
    lengths_array_combine(sums);
    for (guint i = 0; i < difference->all->len; i++) {
        struct amounts *amounts = &g_array_index(difference->all, struct change, i).sides[side];
        if (amounts->functions == 0) continue;
        set_lengths(amounts, lengths_array_find(sums, i + 1), difference->metric);
    }
    set_lengths(&difference->whole.sides[side], NULL, difference->metric);
}

static void sum_whole(struct difference *difference, enum side side) {
    struct amounts *whole = &difference->whole.sides[side];
    for (guint i = 0; i < difference->all->len; i++) {
        const struct amounts *amounts = &difference_group(difference, i + 1)->sides[side];
        if (amounts->functions == 0) continue;
        if (whole->functions == 0) whole->of[MEASURE_NCALLS] = NOT_MEASURED;
        for (enum measure each = 0; each < MEASURES; each++) {
            whole->of[each] = measure_combine(each, whole->of[each], amounts->of[each]);
        }
        whole->functions += amounts->functions;
        whole->throttled |= amounts->throttled;
    }
    uint64_t *cumtime = &whole->of[MEASURE_CUMTIME];
    if (is_measured(*cumtime)) *cumtime = whole->of[MEASURE_TOTTIME];
}

// Ties stay in order of signature, as groups are.
static void select_changes(struct difference *difference) {
    for (guint i = 0; i < difference->all->len; i++) {
        struct change *change = &g_array_index(difference->all, struct change, i);
        change->within_error = sampling_error_covers(difference, change);
        if (change->selected) g_array_append_val(difference->changes, *change);
    }
    changes_sort(difference->changes, difference->metric);
    difference->whole.within_error = sampling_error_covers(difference, &difference->whole);
}

static GPtrArray *describe_renames(GHashTable *module_pairs) {
    GPtrArray *renames = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(module_pairs), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        const char *successor = g_hash_table_lookup(module_pairs, name->data);
        g_ptr_array_add(renames, g_strconcat(name->data, " with ", successor, NULL));
    }
    return renames;
}

struct difference *difference_new(const struct profile *old, const struct profile *new,
                                  enum measure metric, const char *match) {
    g_autoptr(Table) old_table = table_new(old, (struct scope){.kind = SCOPE_ALL});
    g_autoptr(Table) new_table = table_new(new, (struct scope){.kind = SCOPE_ALL});
    g_autoptr(GHashTable) module_pairs = module_pairs_find(old_table, new_table);
    g_autoptr(GArray) members =
        matching_find((struct table *[]){old_table, new_table}, module_pairs);
    struct difference *difference = g_new(struct difference, 1);
    *difference = (struct difference){
        .profiles = {old, new},
        .metric = metric,
        .match = match,
        .changes = g_array_new(FALSE, TRUE, sizeof(struct change)),
        .all = g_array_new(FALSE, TRUE, sizeof(struct change)),
        .whole.function = *profile_function(new, NO_FUNCTION),
        .renames = describe_renames(module_pairs),
    };
    difference->whole.function.func = difference->whole.function.signature = "(all functions)";
    sum_groups(difference, members);
    sum_lengths(difference, old_table, OLD);
    sum_lengths(difference, new_table, NEW);
    sum_whole(difference, OLD);
    sum_whole(difference, NEW);
    difference->warnings = caveats_list(difference->profiles, difference->all);
    select_changes(difference);
    return difference;
}

struct function difference_caller(const struct difference *difference, const struct change *pair) {
    if (pair->caller_group != NO_GROUP) {
        return difference_group(difference, pair->caller_group)->function;
    }
    struct function none = *profile_function(difference->profiles[NEW], NO_FUNCTION);
    none.func = none.signature = describe_no_caller(&difference->profiles[NEW]->run);
    return none;
}

void difference_free(struct difference *difference) {
    if (!difference) return;
    g_array_unref(difference->changes);
    g_array_unref(difference->all);
    g_free(difference->groups[OLD]);
    g_free(difference->groups[NEW]);
    g_ptr_array_unref(difference->renames);
    g_ptr_array_unref(difference->warnings);
    g_free(difference);
}
