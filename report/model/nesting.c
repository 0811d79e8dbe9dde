// Numbers a tree's nodes depth first, which makes the descendants of each a range.
#include "report/model/nesting.h"

bool *nesting_outermost(const uint32_t *parents, void *const *keys, guint count) {
    g_autofree guint *sizes = g_new0(guint, count);
    for (guint i = count; i-- > 0;) {
        sizes[i]++;
        if (parents[i] != NO_PARENT) sizes[parents[i]] += sizes[i];
    }
    g_autofree guint *order = g_new0(guint, count);
    g_autofree guint *next_child = g_new0(guint, count);
    guint next_root = 0;
    for (guint i = 0; i < count; i++) {
        guint *place = parents[i] == NO_PARENT ? &next_root : &next_child[parents[i]];
        order[*place] = i;
        next_child[i] = *place + 1;
        *place += sizes[i];
    }
    bool *outermost = g_new0(bool, count);
    g_autoptr(GHashTable) open_until = g_hash_table_new(NULL, NULL);
    for (guint place = 0; place < count; place++) {
        guint node = order[place];
        if (place < GPOINTER_TO_UINT(g_hash_table_lookup(open_until, keys[node]))) continue;
        outermost[node] = true;
        g_hash_table_insert(open_until, keys[node], GUINT_TO_POINTER(place + sizes[node]));
    }
    return outermost;
}
