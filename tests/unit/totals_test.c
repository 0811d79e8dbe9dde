// Properties over seeded random profiles: storing, merging and path budgets keep every total.
#include "report/model/merge.h"
#include "report/model/paths.h"
#include "report/model/table.h"
#include "report/store/store.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

enum { SEEDS = 25, NAMES = 12, PARTS = 4 };

static uint32_t below(GRand *random, uint32_t end) {
    return g_rand_int(random) % end;
}

// Zeros and ties are as common as numbers too large for a double to hold exactly.
static uint64_t random_amount(GRand *random) {
    uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    return below(random, 20) ? bits >> (g_rand_boolean(random) ? 62 : 30) : bits >> 10;
}

// Profiles share some of their functions, under other ids.
static uint32_t random_function(struct profile *profile, GRand *random) {
    uint32_t number = below(random, NAMES);
    g_autofree char *name = g_strdup_printf("f%u", number);
    return profile_add_function(
        profile, &(struct function){.func = name, .signature = name, .offset = number});
}

static struct edge random_edge(struct profile *profile, uint32_t caller, GRand *random) {
    struct edge edge = {.caller = caller, .callee = random_function(profile, random)};
    edge.primitive_calls = random_amount(random);
    edge.ccalls = edge.primitive_calls + below(random, 3);
    edge.ncalls = edge.ccalls + 1 + below(random, 3);
    edge.overhead_ns = below(random, 3);
    edge.tottime_ns = edge.overhead_ns + random_amount(random);
    edge.primitive_ns = edge.tottime_ns + below(random, 1000);
    edge.cumtime_ns = edge.primitive_ns + below(random, 1000);
    return edge;
}

static void add_random_thread(struct profile *profile, uint32_t process, GRand *random) {
    struct thread *thread = profile_add_thread(profile, process, 1, "thread");
    for (uint32_t i = 0, count = below(random, 40); i < count; i++) {
        uint32_t parent = below(random, i + 1) - 1;  // or NO_PARENT
        uint32_t caller = parent == NO_PARENT
                              ? NO_FUNCTION
                              : g_array_index(thread->paths, struct path, parent).function;
        struct edge edge = random_edge(profile, caller, random);
        struct path path = {parent, edge.callee, edge.ncalls, .tottime_ns = edge.tottime_ns};
        g_array_append_val(thread->edges, edge);
        g_array_append_val(thread->paths, path);
    }
    edges_combine(thread->edges);
}

static struct profile *random_profile(GRand *random) {
    struct profile *profile = profile_new();
    profile->run.wall_ns = random_amount(random);
    profile->run.samples = random_amount(random);
    profile->run.dropped_samples = random_amount(random);
    profile->run.repairs = random_amount(random);
    profile->run.lost_calls = random_amount(random);
    for (uint32_t left = 1 + below(random, 3); left > 0; left--) {
        struct process process = {.pid = g_rand_int_range(random, 1, 1000), .rank = NO_RANK};
        uint32_t index = profile_add_process(profile, &process);
        for (uint32_t i = below(random, 4); i > 0; i--) add_random_thread(profile, index, random);
        struct edge edge = random_edge(profile, NO_FUNCTION, random);
        g_array_append_val(profile_add_section(profile, index, "step")->edges, edge);
    }
    for (uint32_t left = below(random, 10); left > 0; left--) {
        uint32_t parent = below(random, profile->timers->len + 1) - 1;
        const char *name = g_rand_boolean(random) ? "load" : "save";
        uint64_t count = below(random, 5);
        profile_add_timer(profile, parent, name, count, random_amount(random));
    }
    return profile;
}

// The ledger maps the name of each total, which no id or order enters into, to its amount.
static GHashTable *ledger_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void credit(GHashTable *ledger, const char *subject, const char *column, uint64_t amount) {
    char *key = g_strconcat(subject, " ", column, NULL);
    amount += GPOINTER_TO_SIZE(g_hash_table_lookup(ledger, key));
    g_hash_table_insert(ledger, key, GSIZE_TO_POINTER(amount));
}

#define CREDIT(ledger, subject, owner, member) credit(ledger, subject, #member, (owner)->member)

static void credit_edges(GHashTable *ledger, const struct profile *profile, const char *owner,
                         uint32_t process, const GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        g_autofree char *subject =
            g_strdup_printf("%s of %d: %s>%s", owner, profile_process(profile, process)->pid,
                            profile_function(profile, edge->caller)->func,
                            profile_function(profile, edge->callee)->func);
        CREDIT(ledger, subject, edge, ncalls);
        CREDIT(ledger, subject, edge, ccalls);
        CREDIT(ledger, subject, edge, tottime_ns);
        CREDIT(ledger, subject, edge, cumtime_ns);
        CREDIT(ledger, subject, edge, overhead_ns);
        CREDIT(ledger, subject, edge, primitive_calls);
        CREDIT(ledger, subject, edge, primitive_ns);
    }
}

// Appends the name of a tree's next node to `names`, and returns it.
static const char *name_node(GPtrArray *names, const char *root, uint32_t parent, const char *own) {
    char *name = g_strconcat(parent == NO_PARENT ? root : names->pdata[parent], "/", own, NULL);
    g_ptr_array_add(names, name);
    return name;
}

static void credit_paths(GHashTable *ledger, const struct profile *profile, const GArray *paths) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < paths->len; i++) {
        const struct path *path = &g_array_index(paths, struct path, i);
        const char *func = profile_function(profile, path->function)->func;
        const char *subject = name_node(names, "path", path->parent, func);
        CREDIT(ledger, subject, path, ncalls);
        CREDIT(ledger, subject, path, tottime_ns);
    }
}

static void credit_profile(GHashTable *ledger, const struct profile *profile) {
    CREDIT(ledger, "run", &profile->run, wall_ns);
    CREDIT(ledger, "run", &profile->run, samples);
    CREDIT(ledger, "run", &profile->run, dropped_samples);
    CREDIT(ledger, "run", &profile->run, repairs);
    CREDIT(ledger, "run", &profile->run, lost_calls);
    for (guint i = 0; i < profile->processes->len; i++) {
        g_autoptr(Table) table = table_new(profile, (struct scope){SCOPE_PROCESS, i});
        credit_edges(ledger, profile, "process", i, table->edges);
    }
    for (guint i = 0; i < profile->threads->len; i++) {
        const struct thread *thread = profile_thread(profile, i);
        credit_edges(ledger, profile, "thread", thread->process, thread->edges);
        credit_paths(ledger, profile, thread->paths);
    }
    for (guint i = 0; i < profile->sections->len; i++) {
        const struct section *section = profile_section(profile, i);
        credit_edges(ledger, profile, "section", section->process, section->edges);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < profile->timers->len; i++) {
        const struct timer *timer = &g_array_index(profile->timers, struct timer, i);
        const char *subject = name_node(names, "timer", timer->parent, timer->name);
        CREDIT(ledger, subject, timer, count);
        CREDIT(ledger, subject, timer, total_ns);
    }
}

static void assert_totals(const struct profile *profile, GHashTable *expected) {
    g_autoptr(GHashTable) found = ledger_new();
    credit_profile(found, profile);
    ck_assert_uint_eq(g_hash_table_size(found), g_hash_table_size(expected));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, expected);
    for (void *key, *amount; g_hash_table_iter_next(&entries, &key, &amount);) {
        if (g_hash_table_lookup(found, key) != amount) ck_abort_msg("%s differs", (char *)key);
    }
}

// Frees `profile`.
static struct profile *stored(struct profile *profile, uint32_t path_limit) {
    sample_save(profile, "p");
    struct profile *loaded = store_read("p/profile.db", path_limit, NULL);
    ck_assert_ptr_nonnull(loaded);
    return loaded;
}

START_TEST(storing_keeps_every_total) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct profile *profile = random_profile(random);
    g_autoptr(GHashTable) expected = ledger_new();
    credit_profile(expected, profile);
    g_autoptr(Profile) loaded = stored(profile, ALL_PATHS);
    assert_totals(loaded, expected);
}

START_TEST(merging_in_any_order_and_grouping_adds_up_every_total) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GHashTable) expected = ledger_new();
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_autoptr(Profile) in_order = profile_new();
    for (int i = 0; i < PARTS; i++) {
        g_ptr_array_add(parts, random_profile(random));
        credit_profile(expected, parts->pdata[i]);
        profile_merge(in_order, parts->pdata[i]);
    }
    assert_totals(in_order, expected);
    while (parts->len > 1) {
        struct profile *sum = g_ptr_array_steal_index(parts, below(random, parts->len));
        g_autoptr(Profile) part = g_ptr_array_steal_index(parts, below(random, parts->len));
        profile_merge(sum, part);
        g_ptr_array_add(parts, g_rand_boolean(random) ? stored(sum, ALL_PATHS) : sum);
    }
    g_autoptr(Profile) shuffled = parts->pdata[0];
    assert_totals(shuffled, expected);
}

START_TEST(ever_smaller_path_budgets_keep_each_threads_totals) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Profile) profile = random_profile(random);
    for (uint32_t budget = 100; budget > 0; budget = below(random, budget)) {
        profile = stored(profile, budget);
        uint32_t kept = 0;
        for (guint i = 0; i < profile->threads->len; i++) {
            const struct thread *thread = profile_thread(profile, i);
            g_autoptr(Table) table = table_new(profile, (struct scope){SCOPE_THREAD, i});
            ck_assert_uint_eq(paths_total(thread).ncalls, table->ncalls);
            ck_assert_uint_eq(paths_total(thread).time_ns, table->tottime_ns);
            for (guint j = 0; j < thread->paths->len; j++) {
                kept += g_array_index(thread->paths, struct path, j).function != NO_FUNCTION;
            }
        }
        ck_assert_uint_le(kept, budget);
    }
}

SUITE(totals) {
    tcase_add_loop_test(tests, storing_keeps_every_total, 0, SEEDS);
    tcase_add_loop_test(tests, merging_in_any_order_and_grouping_adds_up_every_total, 0, SEEDS);
    tcase_add_loop_test(tests, ever_smaller_path_budgets_keep_each_threads_totals, 0, SEEDS);
}
