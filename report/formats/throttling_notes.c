// Names the throttled functions whose time the top rows hold.
#include "report/formats/throttling_notes.h"

#include "report/base/figures.h"
#include "report/formats/notes.h"
#include "report/model/work.h"

enum { MOST_EXPLAINED_ROWS = 3, MOST_NAMED_CALLEES = 3, LEAST_EXPLAINED_PERCENT = 5 };

static bool is_throttled(const struct table *table, uint32_t id) {
    return profile_function(table->profile, id)->throttled;
}

static int compare_total_times(const void *left, const void *right) {
    const struct edge *const *one = left, *const *other = right;
    return amounts_compare((*other)->cumtime_ns, (*one)->cumtime_ns);
}

// By caller: its edges to throttled functions, longest first.
static GHashTable *find_throttled_callees(const struct table *table) {
    g_autoptr(GPtrArray) edges = g_ptr_array_new();
    for (guint i = 0; i < table->edges->len; i++) {
        struct edge *edge = &g_array_index(table->edges, struct edge, i);
        if (is_throttled(table, edge->callee)) g_ptr_array_add(edges, edge);
    }
    g_ptr_array_sort(edges, compare_total_times);
    GHashTable *callees = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < edges->len; i++) {
        void *caller = GUINT_TO_POINTER(((struct edge *)edges->pdata[i])->caller);
        if (!g_hash_table_contains(callees, caller)) {
            g_hash_table_insert(callees, caller, g_queue_new());
        }
        g_queue_push_tail(g_hash_table_lookup(callees, caller), edges->pdata[i]);
    }
    return callees;
}

// The function, then the throttled ones that it reaches through no others, nearest first.
static GArray *find_held(GHashTable *callees, uint32_t holder) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof holder);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_array_append_val(ids, holder);
    for (guint i = 0; i < ids->len; i++) {
        const GQueue *edges =
            g_hash_table_lookup(callees, GUINT_TO_POINTER(g_array_index(ids, uint32_t, i)));
        for (const GList *link = edges ? edges->head : NULL; link; link = link->next) {
            uint32_t id = ((const struct edge *)link->data)->callee;
            if (g_hash_table_add(seen, GUINT_TO_POINTER(id))) g_array_append_val(ids, id);
        }
    }
    return ids;
}

static void add_holder(GArray *notes, const struct profile *profile, const GArray *ids) {
    g_autoptr(GString) text = g_string_new(NULL);
    guint named = MIN(ids->len, 1 + MOST_NAMED_CALLEES);
    for (guint i = 0; i < named; i++) {
        g_autofree char *func = note_func(profile, g_array_index(ids, uint32_t, i));
        g_string_append_printf(text, "%s%s", i == 0 ? "" : i == 1 ? " holds " : ", ", func);
    }
    if (named < ids->len) g_string_append_printf(text, " and %u more", ids->len - named);
    notes_add(notes, NOTE_REMARK, "  %s.", text->str);
}

void throttling_notes_add(GArray *notes, const struct table *whole) {
    guint throttled = 0;
    for (guint i = 0; i < whole->rows->len; i++) {
        throttled += is_throttled(whole, table_row(whole, i)->function);
    }
    if (throttled == 0) return;
    g_autofree char *count = figure_counted(throttled, "function was", "functions were");
    notes_add(notes, NOTE_REMARK, "%s throttled, so callers hold the time of later calls.", count);

    g_autoptr(Table) table = table_new(whole->profile, whole->scope);
    table_sort(table, table_work_order(table));
    uint64_t whole_ns = work_or_self(table_work_ns(table), table->timed_ns);
    g_autoptr(GHashTable) callees = find_throttled_callees(table);
    for (guint i = 0, explained = 0; i < table->rows->len && explained < MOST_EXPLAINED_ROWS; i++) {
        const struct row *row = table_row(table, i);
        uint64_t work_ns = amount_or_zero(work_or_self(row->worktime_ns, row->tottime_ns));
        if (percent_of(work_ns, whole_ns) < LEAST_EXPLAINED_PERCENT) break;
        if (is_throttled(table, row->function)) continue;
        g_autoptr(GArray) ids = find_held(callees, row->function);
        if (ids->len == 1) continue;
        add_holder(notes, table->profile, ids);
        explained++;
    }
}
