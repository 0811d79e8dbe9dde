// Hides functions: by call paths as far as they go, and by shares of time beyond them.
#include "report/model/hiding.h"

#include <string.h>

#include "report/model/hiding_calls.h"
#include "report/model/hiding_gains.h"
#include "report/model/hiding_paths.h"
#include "report/model/shares.h"
#include "report/model/table.h"
#include "report/model/uncounted.h"

struct sharing {
    const struct hidden_set *hidden;
    GArray *placed;  // struct edge, between functions that are shown
    GArray *gains;   // struct edge with no caller: self time that its callee has yet to be given
    bool is_exact;
};

bool hiding_matches(const char *text, const struct function *function) {
    return g_str_has_prefix(function->func, text) || strstr(function->module, text) ||
           strstr(function->file, text);
}

static GArray *edges_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(struct edge));
}

// Returns room for `count` more edges, all 0.
static struct edge *extend(GArray *edges, guint count) {
    g_array_set_size(edges, edges->len + count);
    struct edge *room = &g_array_index(edges, struct edge, edges->len - count);
    return memset(room, 0, count * sizeof *room);
}

static void share_self_time(struct sharing *sharing, struct edge edge, const struct owner *owners,
                            guint count) {
    struct edge *parts = extend(sharing->gains, count);
    for (guint i = 0; i < count; i++) {
        parts[i] = (struct edge){.callee = owners[i].function, .tottime_ns = owners[i].weight};
    }
    edge_keep_self_time(&edge);
    edge_divide(&edge, parts, count);
}

// Whole calls are dealt first, and times follow them, so that no caller has time without a call.
static void share_calls(struct sharing *sharing, const struct edge *edge,
                        const struct owner *owners, guint count) {
    uint64_t primitive_calls = measured_or_zero(edge->primitive_calls);
    struct dealer primitive = {.amount = primitive_calls};
    struct dealer recursive = {amount_less(measured_or_zero(edge->ncalls), primitive_calls), 0};
    bool has_calls = primitive.amount + recursive.amount > 0;
    for (guint i = 0; i < count; i++) {
        recursive.weight += owners[i].weight;
        if (owners[i].function != edge->callee) primitive.weight += owners[i].weight;
    }
    struct edge *parts = extend(sharing->placed, count);
    for (guint i = 0; i < count; i++) {
        // A function's call of itself is never the outermost.
        uint64_t outer_weight = owners[i].function == edge->callee ? 0 : owners[i].weight;
        struct edge *part = &parts[i];
        *part = (struct edge){.caller = owners[i].function, .callee = edge->callee};
        part->primitive_calls = dealer_take(&primitive, outer_weight);
        part->ncalls = part->primitive_calls + dealer_take(&recursive, owners[i].weight);
        part->primitive_ns = primitive_calls ? part->primitive_calls : outer_weight;
        part->tottime_ns = has_calls ? part->ncalls : owners[i].weight;
    }
    edge_divide(edge, parts, count);
}

static void share_edge(struct sharing *sharing, struct edge edge, struct owners *owners) {
    const bool *hidden = sharing->hidden->has;
    if (edge.caller == NO_FUNCTION && hidden[edge.callee]) edge.callee = sharing->hidden->stand_in;
    if (hidden[edge.caller]) {
        const GArray *list = owners_of(owners, edge.caller);
        sharing->is_exact &= list->len == 1;
        if (hidden[edge.callee]) {
            share_self_time(sharing, edge, (const struct owner *)list->data, list->len);
        } else {
            share_calls(sharing, &edge, (const struct owner *)list->data, list->len);
        }
    } else if (hidden[edge.callee]) {
        share_self_time(sharing, edge, &(struct owner){edge.caller, 1}, 1);
    } else {
        g_array_append_val(sharing->placed, edge);
    }
}

// Paths without counts can only divide calls by time, unless there is nothing to divide.
static bool have_one_owner(const GArray *edges, const struct hidden_set *hidden,
                           struct owners *owners) {
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        if (hidden->has[edge->caller] && !hidden->has[edge->callee] &&
            amount_or_zero(edge->ncalls) > 0 && owners_of(owners, edge->caller)->len > 1) {
            return false;
        }
    }
    return true;
}

// Replaces `edges` with all that `followed` holds. Returns whether that took no estimate.
static bool share_rest(const struct hidden_set *hidden, const struct followed *followed,
                       GArray *edges) {
    const GArray *rest = followed->rest;
    g_array_append_vals(followed->leads, rest->data, rest->len);
    g_autoptr(Owners) owners = owners_new(followed->leads, hidden);
    g_autoptr(GArray) gains = edges_new();
    struct sharing sharing = {hidden, followed->placed, gains, .is_exact = true};
    for (guint i = 0; i < rest->len; i++) {
        share_edge(&sharing, g_array_index(rest, struct edge, i), owners);
    }
    if (edges_lack_stacks(edges)) sharing.is_exact &= have_one_owner(edges, hidden, owners);
    gains_add(sharing.placed, gains);
    g_array_append_vals(g_array_set_size(edges, 0), sharing.placed->data, sharing.placed->len);
    return sharing.is_exact;
}

// `thread` is that of the edges, or NULL for a section's.
static bool hide_in(GArray *edges, struct thread *thread, const struct hidden_set *hidden) {
    g_autoptr(GArray) placed = edges_new();
    g_autoptr(GArray) rest = thread ? edges_new() : g_array_copy(edges);
    g_autoptr(GArray) leads = edges_new();
    struct followed followed = {placed, rest, leads};
    if (thread) hiding_follow_paths(thread, hidden, &followed);
    g_autoptr(GHashTable) counted = edges_lack_stacks(edges) ? edges_counted_callees(edges) : NULL;
    bool is_exact = share_rest(hidden, &followed, edges);
    if (counted) edges_blank_uncounted(edges, counted);
    if (thread) hiding_fold_paths(thread, hidden);
    return is_exact;
}

static void drop_hidden_vias(struct profile *profile, const bool *hidden) {
    guint kept = 0;
    for (guint i = 0; i < profile->vias->len; i++) {
        struct via via = g_array_index(profile->vias, struct via, i);
        if (hidden[via.caller] || hidden[via.callee]) continue;
        g_array_index(profile->vias, struct via, kept++) = via;
    }
    g_array_set_size(profile->vias, kept);
}

static void drop_hidden_lines(GArray *lines, const bool *hidden) {
    guint kept = 0;
    for (guint i = 0; i < lines->len; i++) {
        struct source_line line = g_array_index(lines, struct source_line, i);
        if (!hidden[line.function]) g_array_index(lines, struct source_line, kept++) = line;
    }
    g_array_set_size(lines, kept);
}

// `has` is by function id, and has room for one more.
static bool hide_functions(struct profile *profile, bool *has) {
    bool any = false;
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        g_array_index(profile->functions, struct function, id).hidden = has[id];
        any |= has[id];
    }
    if (!any) return true;
    struct function stand_in = {.func = HIDDEN_STAND_IN, .signature = HIDDEN_STAND_IN};
    struct hidden_set hidden = {has, profile_add_function(profile, &stand_in)};
    // It may be there already, and hidden, in a profile that was saved with --hide.
    has[hidden.stand_in] = false;
    g_array_index(profile->functions, struct function, hidden.stand_in).hidden = false;
    bool is_exact = true;
    for (guint i = 0; i < profile->threads->len; i++) {
        struct thread *thread = profile_thread(profile, i);
        is_exact &= hide_in(thread->edges, thread, &hidden);
    }
    for (guint i = 0; i < profile->sections->len; i++) {
        is_exact &= hide_in(profile_section(profile, i)->edges, NULL, &hidden);
    }
    drop_hidden_vias(profile, has);
    drop_hidden_lines(profile->lines, has);
    hiding_drop_calls(profile);
    return is_exact;
}

bool profile_hide(struct profile *profile, const char *const *texts) {
    g_autofree bool *has = g_new0(bool, profile->functions->len + 1);
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        for (const char *const *text = texts; *text && !has[id]; text++) {
            has[id] = hiding_matches(*text, profile_function(profile, id));
        }
    }
    return hide_functions(profile, has);
}

void profile_hide_uncounted(struct profile *profile) {
    g_autofree bool *has = g_new0(bool, profile->functions->len + 1);
    g_autoptr(Table) table = table_new(profile, (struct scope){.kind = SCOPE_ALL});
    for (guint i = 0; i < table->rows->len; i++) {
        has[table_row(table, i)->function] = !is_measured(table_row(table, i)->ncalls);
    }
    hide_functions(profile, has);
}
