// Finds the hot short functions, callees first, so that one rebuild is enough.
//
// A function that loses its hooks gives its time to its callers. Each function is therefore judged
// by the self time that it would have in the next profile.
#include "report/tuning/hook_costs.h"

#include "report/model/match.h"
#include "report/model/shares.h"
#include "report/model/work.h"
#include "report/tuning/gcc_names.h"

enum {
    // Assumed where the profile shows less: the sampled clock has no estimate, and the estimate
    // does not see what hooks cost by spoiling the compiler's optimisations.
    LEAST_HOOK_NS = 35,
    // A function is short when its own work takes less than this many hooked calls: about 1 us.
    SHORT_IN_HOOKS = 30,
    FEWEST_HOT_CALLS = 1000,
};

// The least called functions are not hot as long as their hooks together cost only this share.
static const double cold_share = 0.01;

// A function with this share of the work is what the user is looking for.
static const double large_share = 0.1;

// On a busy machine, a few time slices can pass for the work of whichever function was running.
static const double most_stray_work_ns = 100e6;

// The overhead estimate is taken to be too low by at most this factor.
static const double most_overhead_scale = 3;

struct node {
    const struct row *row;
    double self_ns;
    guint unjudged_callees;
    bool is_queued;
    enum hook_advice advice;
    enum hook_pin pin;
};

struct judge {
    const struct table *table;  // most calls first
    struct node *nodes;         // by function id
    const char *const *kept;
    double overhead_scale, true_ns, hook_ns;
    double work_ns, unscaled_hook_ns;  // with the overhead as it was estimated
    double stray_work_ns;
    uint64_t hot_calls;
    GQueue ready;  // struct node
};

bool hook_cost_is_main(const struct hook_cost *cost) {
    return g_str_equal(cost->function->func, "main") ||
           g_str_equal(cost->function->linkage, "MAIN__");
}

static double work_of(const struct row *row) {
    return (double)work_or_self(row->worktime_ns, row->tottime_ns);
}

// Hooks cost more in a real program, or on a busy machine, than in their calibration loop. Left in,
// the difference would gather in the callers and make them look long. The typical call of a
// hook-heavy program does next to nothing, so its measured time shows by how much.
static double find_overhead_scale(const struct table *table) {
    double low = 1, high = most_overhead_scale;
    // Bisects for the median, over calls, of self time divided by overhead.
    while (high - low > 0.01) {
        double middle = (low + high) / 2;
        uint64_t calls_below = 0;
        for (guint i = 0; i < table->rows->len; i++) {
            const struct row *row = table_row(table, i);
            if (work_of(row) < (double)row->overhead_ns * middle) calls_below += row->ncalls;
        }
        if (calls_below > table->ncalls / 2) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return low;
}

static double true_time(const struct judge *judge, const struct row *row) {
    return MAX(work_of(row) - (double)row->overhead_ns * judge->overhead_scale, 0);
}

static double own_work(const struct row *row) {
    return MAX(work_of(row) - (double)row->overhead_ns, 0);
}

// Less than its hooks cost can be the error of their estimate, however large a share it makes.
static bool does_real_work(const struct judge *judge, const struct row *row, double work_ns) {
    return work_ns >= (double)row->ncalls * judge->unscaled_hook_ns;
}

// The scaled overhead will not do alone: when this function makes most calls, it sets the scale.
static bool holds_work(const struct judge *judge, const struct node *node) {
    double own_ns = own_work(node->row);
    if (MAX(own_ns, node->self_ns) < judge->stray_work_ns) return false;
    return (own_ns >= judge->work_ns * large_share && does_real_work(judge, node->row, own_ns)) ||
           (node->self_ns >= judge->true_ns * large_share &&
            node->self_ns >= (double)node->row->ncalls * judge->hook_ns);
}

static uint64_t find_hot_calls(const struct judge *judge) {
    double cost_ns = 0;
    for (guint i = judge->table->rows->len; i-- > 0;) {
        uint64_t ncalls = table_row(judge->table, i)->ncalls;
        cost_ns += (double)ncalls * judge->hook_ns;
        if (cost_ns > judge->true_ns * cold_share) return MAX(ncalls, FEWEST_HOT_CALLS);
    }
    return UINT64_MAX;
}

static enum hook_advice classify(const struct judge *judge, const struct node *node) {
    const struct function *function = profile_function(judge->table->profile, node->row->function);
    g_autofree char *folder = gcc_standard_folder(function);
    if (folder) return ADVICE_STANDARD_LIBRARY;
    if (hook_cost_is_main(&(struct hook_cost){.function = function})) return ADVICE_KEEP;
    // A throttled row's counts stop early, but it has proved hot and short already.
    if (function->throttled) return ADVICE_HOT_AND_SHORT;
    // Where a function waits is worth a row too.
    double length_ns = node->self_ns + (double)measured_or_zero(node->row->blocked_ns);
    bool is_short = length_ns < (double)node->row->ncalls * judge->hook_ns * SHORT_IN_HOOKS;
    return is_short && node->row->ncalls >= judge->hot_calls ? ADVICE_HOT_AND_SHORT : ADVICE_KEEP;
}

static bool is_asked_for(const struct judge *judge, const struct function *function) {
    for (const char *const *func = judge->kept; func && *func; func++) {
        if (func_matches(*func, function->func, function->signature)) return true;
    }
    return false;
}

// The standard library's work is better seen in the user's function that asked for it.
static enum hook_pin choose_pin(const struct judge *judge, const struct node *node) {
    const struct function *function = profile_function(judge->table->profile, node->row->function);
    if (is_asked_for(judge, function)) return PIN_ASKED;
    if (node->advice == ADVICE_STANDARD_LIBRARY || !holds_work(judge, node)) return PIN_NONE;
    return node->advice == ADVICE_KEEP ? PIN_WORK : PIN_WORK_OF_SHORT;
}

static void enqueue(struct judge *judge, struct node *node) {
    if (node->is_queued) return;
    node->is_queued = true;
    g_queue_push_tail(&judge->ready, node);
}

static void judge_node(struct judge *judge, struct node *node) {
    node->advice = classify(judge, node);
    node->pin = choose_pin(judge, node);
    if (node->pin != PIN_NONE) node->advice = ADVICE_KEEP;
    const struct edge *first = node->row->callers, *end = first + node->row->caller_count;
    double outside_calls = 0;
    for (const struct edge *edge = first; edge < end; edge++) {
        if (edge->caller != edge->callee) outside_calls += (double)edge->ncalls;
    }
    for (const struct edge *edge = first; edge < end; edge++) {
        struct node *caller = &judge->nodes[edge->caller];
        if (!caller->row || caller == node) continue;
        if (node->advice != ADVICE_KEEP && outside_calls > 0) {
            caller->self_ns += node->self_ns * (double)edge->ncalls / outside_calls;
        }
        if (--caller->unjudged_callees == 0) enqueue(judge, caller);
    }
}

static void judge_ready_nodes(struct judge *judge) {
    while (judge->ready.length > 0) judge_node(judge, g_queue_pop_head(&judge->ready));
}

static void judge_all(struct judge *judge) {
    const struct table *table = judge->table;
    for (guint i = 0; i < table->edges->len; i++) {
        const struct edge *edge = &g_array_index(table->edges, struct edge, i);
        if (edge->caller != edge->callee) judge->nodes[edge->caller].unjudged_callees++;
    }
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        struct node *node = &judge->nodes[row->function];
        node->row = row;
        node->self_ns = true_time(judge, row);
        if (node->unjudged_callees == 0) enqueue(judge, node);
    }
    judge_ready_nodes(judge);
    // What remains waits on a cycle of calls. The most called function is likeliest its innermost.
    for (guint i = 0; i < table->rows->len; i++) {
        enqueue(judge, &judge->nodes[table_row(table, i)->function]);
        judge_ready_nodes(judge);
    }
}

static void add_uncalled_pins(const struct judge *judge, GArray *costs) {
    const struct profile *profile = judge->table->profile;
    for (uint32_t id = 1; id < profile->functions->len; id++) {
        struct hook_cost cost = {.function = profile_function(profile, id), .pin = PIN_ASKED};
        if (judge->nodes[id].row || !is_asked_for(judge, cost.function)) continue;
        g_array_append_val(costs, cost);
    }
}

GArray *hook_costs_new(const struct profile *profile, const char *const *kept) {
    g_autoptr(Table) table = table_new(profile, (struct scope){.kind = SCOPE_ALL});
    table_sort(table, SORT_NCALLS);
    g_autofree struct node *nodes = g_new0(struct node, profile->functions->len);
    double measured_hook_ns = (double)table->overhead_ns / (double)MAX(table->ncalls, 1);
    struct judge judge = {.table = table,
                          .nodes = nodes,
                          .overhead_scale = find_overhead_scale(table),
                          .true_ns = 1,
                          .kept = kept,
                          .work_ns = 1,
                          .unscaled_hook_ns = MAX(measured_hook_ns, LEAST_HOOK_NS)};
    judge.hook_ns = MAX(measured_hook_ns * judge.overhead_scale, LEAST_HOOK_NS);
    for (guint i = 0; i < table->rows->len; i++) {
        judge.true_ns += true_time(&judge, table_row(table, i));
        judge.work_ns += own_work(table_row(table, i));
    }
    judge.stray_work_ns = MIN((double)measured_or_zero(table->preempted_ns), most_stray_work_ns);
    judge.hot_calls = find_hot_calls(&judge);
    judge_all(&judge);

    g_autoptr(Waits) waits = waits_new(profile);
    uint64_t busy_ns = waits->idle_threads ? waits->sum.tottime_ns : table->tottime_ns;
    GArray *costs = g_array_new(false, false, sizeof(struct hook_cost));
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        struct hook_cost cost = {
            .function = profile_function(profile, row->function),
            .advice = nodes[row->function].advice,
            .pin = nodes[row->function].pin,
            .ncalls = row->ncalls,
            .hook_share = (double)row->ncalls * judge.hook_ns / judge.true_ns,
            .self_share = nodes[row->function].self_ns / judge.true_ns,
            .total_share = (double)row->cumtime_ns / (double)MAX(busy_ns, 1),
        };
        cost.hides_work = cost.function->throttled && cost.advice == ADVICE_HOT_AND_SHORT &&
                          does_real_work(&judge, row, own_work(row));
        g_array_append_val(costs, cost);
    }
    add_uncalled_pins(&judge, costs);
    return costs;
}
