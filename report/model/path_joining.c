// Sums call paths that have become the same.
#include "report/model/path_joining.h"

#include "report/model/nesting.h"

static void path_add(struct path *sum, const struct path *path) {
#define ADD(id, member, ...) sum->member = amount_add(sum->member, path->member);
    ADD(, ncalls) ADD(, tottime_ns) EACH_PATH_MEASURE(ADD)
}

void paths_join(GArray *paths, const bool *joins_parent) {
    struct path *all = (struct path *)paths->data;
    g_autofree uint32_t *places = g_new0(uint32_t, paths->len);
    g_autoptr(GHashTable) children = g_hash_table_new(NULL, NULL);
    uint32_t kept = 0;
    for (guint i = 0; i < paths->len; i++) {
        struct path path = all[i];
        if (path.parent != NO_PARENT) path.parent = places[path.parent];
        void *key = pair_key(path.parent, path.function), *twin = NULL;
        if (joins_parent && joins_parent[i]) {
            places[i] = path.parent;
            path.ncalls = 0;
            path_add(&all[places[i]], &path);
        } else if (g_hash_table_lookup_extended(children, key, NULL, &twin)) {
            places[i] = GPOINTER_TO_UINT(twin);
            path_add(&all[places[i]], &path);
        } else {
            g_hash_table_insert(children, key, GUINT_TO_POINTER(kept));
            places[i] = kept;
            all[kept++] = path;
        }
    }
    g_array_set_size(paths, kept);
}
