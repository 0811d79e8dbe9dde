// Follows added calls up to the caller that chose to make them, and added cumtime down to the
// function that spent it. Each function is traced once, and nothing here recurses.
#include "report/compare/blame.h"

#include "report/compare/caller_changes.h"

// Less than this part of a function's rise is too little to be its cause.
static const double least_part = 0.25;

struct node {
    GPtrArray *callers, *callees;  // const struct change *: the pairs that it is part of
    struct cause calls_cause;      // of its added calls; no origin until they have been traced
    bool is_visited;
    guint spender;  // the group in which its added cumtime was spent; 0 until that is known
};

struct blame {
    const struct difference *difference;
    GArray *pairs;
    struct node *nodes;  // by group
};

static double amount(const struct change *change, enum side side, enum measure measure) {
    return (double)amount_or_zero(change->sides[side].of[measure]);
}

static double rise(const struct change *change, enum measure measure) {
    return amount(change, NEW, measure) - amount(change, OLD, measure);
}

static bool is_recursion(const struct change *pair) {
    return pair->caller_group == pair->group;
}

static int compare_added_calls(const void *left, const void *right) {
    return COMPARE(rise(*(struct change *const *)right, MEASURE_NCALLS),
                   rise(*(struct change *const *)left, MEASURE_NCALLS));
}

struct blame *blame_new(const struct difference *difference) {
    guint count = difference->all->len + 1;
    struct blame blame = {difference, caller_changes_new(difference, false),
                          g_new0(struct node, count)};
    for (guint group = 0; group < count; group++) {
        blame.nodes[group].callers = g_ptr_array_new();
        blame.nodes[group].callees = g_ptr_array_new();
    }
    for (guint i = 0; i < blame.pairs->len; i++) {
        struct change *pair = &g_array_index(blame.pairs, struct change, i);
        g_ptr_array_add(blame.nodes[pair->group].callers, pair);
        g_ptr_array_add(blame.nodes[pair->caller_group].callees, pair);
    }
    for (guint group = 0; group < count; group++) {
        g_ptr_array_sort(blame.nodes[group].callers, compare_added_calls);
    }
    return g_memdup2(&blame, sizeof blame);
}

void blame_free(struct blame *blame) {
    if (!blame) return;
    for (guint group = 0; group <= blame->difference->all->len; group++) {
        g_ptr_array_unref(blame->nodes[group].callers);
        g_ptr_array_unref(blame->nodes[group].callees);
    }
    g_free(blame->nodes);
    g_array_unref(blame->pairs);
    g_free(blame);
}

const struct change *blame_main_caller(const struct blame *blame, const struct change *function,
                                       enum measure measure) {
    const GPtrArray *callers = blame->nodes[function->group].callers;
    const struct change *most = NULL;
    for (guint i = 0; i < callers->len; i++) {
        const struct change *pair = callers->pdata[i];
        if (rise(pair, measure) > (most ? rise(most, measure) : 0)) most = pair;
    }
    return most;
}

// Whether the caller's own added calls account for half of the calls that it added. Each is taken
// to make as many as its old calls did, or one if they made fewer, as it may take a rare branch.
static bool follows_caller(const struct blame *blame, const struct change *pair) {
    if (pair->caller_group == NO_GROUP) return false;
    const struct change *caller = difference_group(blame->difference, pair->caller_group);
    double added = rise(caller, MEASURE_NCALLS), old = amount(caller, OLD, MEASURE_NCALLS);
    if (added <= 0 || !is_measured(change_size(caller, MEASURE_NCALLS))) return false;
    if (old == 0) return true;
    double each = MAX(amount(pair, OLD, MEASURE_NCALLS) / old, 1);
    return 2 * added * each >= rise(pair, MEASURE_NCALLS);
}

// The largest rise in a function's calls that does not follow from its caller's, if that matters.
static const struct change *find_own_rise(const struct blame *blame, guint group) {
    const GPtrArray *callers = blame->nodes[group].callers;
    const struct change *largest = NULL;
    double own = 0, all = 0;
    for (guint i = 0; i < callers->len; i++) {
        const struct change *pair = callers->pdata[i];
        double added = rise(pair, MEASURE_NCALLS);
        if (added <= 0 || is_recursion(pair)) continue;
        all += added;
        if (follows_caller(blame, pair)) continue;
        own += added;
        if (!largest) largest = pair;
    }
    return own >= least_part * all ? largest : NULL;
}

struct step {
    guint group, next_caller;
};

// Searches the callers whose calls rose, largest rise first. It backs out of a cycle, since the
// rise of functions that call one another can begin at the few calls that enter them.
static struct cause search_callers(struct blame *blame, guint start, GArray *visited) {
    g_autoptr(GArray) trail = g_array_new(FALSE, FALSE, sizeof(struct step));
    g_array_append_val(trail, ((struct step){start, 0}));
    while (trail->len > 0) {
        struct step *step = &g_array_index(trail, struct step, trail->len - 1);
        struct node *node = &blame->nodes[step->group];
        if (node->calls_cause.origin) return node->calls_cause;
        struct cause here = {difference_group(blame->difference, step->group), NULL};
        if (!node->is_visited) {
            node->is_visited = true;
            g_array_append_val(visited, step->group);
            if ((here.calls = find_own_rise(blame, step->group))) return here;
        }
        here.calls =
            step->next_caller < node->callers->len ? node->callers->pdata[step->next_caller] : NULL;
        step->next_caller++;
        if (!here.calls || rise(here.calls, MEASURE_NCALLS) <= 0) {
            g_array_set_size(trail, trail->len - 1);
            continue;
        }
        if (is_recursion(here.calls)) continue;
        if (!follows_caller(blame, here.calls)) return here;
        const struct node *caller = &blame->nodes[here.calls->caller_group];
        if (caller->is_visited && !caller->calls_cause.origin) continue;
        g_array_append_val(trail, ((struct step){here.calls->caller_group, 0}));
    }
    // No call from outside was added, so the recursion itself grew.
    const struct change *function = difference_group(blame->difference, start);
    return (struct cause){function, blame_main_caller(blame, function, MEASURE_NCALLS)};
}

static struct cause trace_calls(struct blame *blame, guint group) {
    g_autoptr(GArray) visited = g_array_new(FALSE, FALSE, sizeof(guint));
    struct cause cause = search_callers(blame, group, visited);
    for (guint i = 0; i < visited->len; i++) {
        blame->nodes[g_array_index(visited, guint, i)].calls_cause = cause;
    }
    return cause;
}

// Whether its added calls, at the old time for each, account for half of its added time.
static bool calls_explain(const struct change *function, enum measure metric) {
    double added = rise(function, MEASURE_NCALLS);
    if (added <= 0 || !is_measured(change_size(function, MEASURE_NCALLS))) return false;
    return 2 * added * amount(function, OLD, metric) >=
           rise(function, metric) * amount(function, OLD, MEASURE_NCALLS);
}

// The callee that added most to a function's cumtime, or NO_GROUP if the function is to blame.
static guint find_costly_callee(const struct blame *blame, guint group) {
    const struct change *function = difference_group(blame->difference, group);
    double added = rise(function, MEASURE_CUMTIME), most = least_part * added;
    if (added <= 0 || calls_explain(function, MEASURE_CUMTIME) ||
        2 * rise(function, MEASURE_TOTTIME) >= added) {
        return NO_GROUP;
    }
    const GPtrArray *callees = blame->nodes[group].callees;
    guint costly = NO_GROUP;
    for (guint i = 0; i < callees->len; i++) {
        const struct change *pair = callees->pdata[i];
        bool is_on_trail = blame->nodes[pair->group].spender == G_MAXUINT;
        // Time that only moved here from the callee's other callers is not the callee's doing.
        double part = MIN(rise(pair, MEASURE_CUMTIME),
                          rise(difference_group(blame->difference, pair->group), MEASURE_CUMTIME));
        if (is_on_trail || part <= most) continue;
        most = part;
        costly = pair->group;
    }
    return costly;
}

static guint trace_cumtime(struct blame *blame, guint group) {
    g_autoptr(GArray) trail = g_array_new(FALSE, FALSE, sizeof(guint));
    guint spender = group;
    while (group != NO_GROUP && !blame->nodes[group].spender) {
        blame->nodes[group].spender = G_MAXUINT;
        g_array_append_val(trail, group);
        spender = group;
        group = find_costly_callee(blame, group);
    }
    if (group != NO_GROUP) spender = blame->nodes[group].spender;
    for (guint i = 0; i < trail->len; i++) {
        blame->nodes[g_array_index(trail, guint, i)].spender = spender;
    }
    return spender;
}

struct cause blame_find_cause(struct blame *blame, const struct change *function) {
    enum measure metric = blame->difference->metric;
    guint group = function->group;
    if (metric == MEASURE_CUMTIME) group = trace_cumtime(blame, group);
    function = difference_group(blame->difference, group);
    // More calls do not make a single call longer.
    bool adds_up = measures[metric].places & IN_CALLERS;
    if (!measures[metric].is_time || (adds_up && calls_explain(function, metric))) {
        return trace_calls(blame, group);
    }
    return (struct cause){function, NULL};
}
