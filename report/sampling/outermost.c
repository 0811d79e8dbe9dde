// Takes the runtime's starting frames out of the counted edges.
#include "report/sampling/outermost.h"

#include "report/sampling/meaning.h"

// A new array, by function id: whether a stack began with it.
static bool *find_outermost(const struct profile *profile) {
    bool *is_outermost = g_new0(bool, profile->functions->len);
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        const GArray *paths = profile_thread(profile, thread)->paths;
        for (guint i = 0; i < paths->len; i++) {
            const struct path *path = &g_array_index(paths, struct path, i);
            is_outermost[path->function] |= path->parent == NO_PARENT;
        }
    }
    return is_outermost;
}

// A stripped C library has no names for its starting frames, so the samples have to show them.
static void join_in(GArray *edges, const struct profile *profile, const bool *is_outermost) {
    for (guint i = 0; i < edges->len; i++) {
        struct edge *edge = &g_array_index(edges, struct edge, i);
        const struct function *caller = profile_function(profile, edge->caller);
        bool is_only_counted = is_measured(edge->ncalls) && amount_or_zero(edge->cumtime_ns) == 0;
        if (is_only_counted && (function_starts_threads(caller) ||
                                (is_outermost[edge->callee] && function_is_runtime(caller)))) {
            edge->caller = NO_FUNCTION;
        }
    }
    edges_combine(edges);
}

void outermost_calls_join(struct profile *profile) {
    g_autofree bool *is_outermost = find_outermost(profile);
    for (guint i = 0; i < profile->threads->len; i++) {
        join_in(profile_thread(profile, i)->edges, profile, is_outermost);
    }
    for (guint i = 0; i < profile->sections->len; i++) {
        join_in(profile_section(profile, i)->edges, profile, is_outermost);
    }
}
