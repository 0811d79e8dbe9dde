// Ranks call paths by inclusive time, and rebuilds trees from the head of a ranking.
#include "report/model/paths.h"

#define COPY(id, member, ...) .member = from->member,
#define ADD(id, member, ...) sum->member = amount_add(sum->member, part.member);

static struct path_weight own_weight(const struct path *from) {
    return (struct path_weight){
        .ncalls = from->ncalls, .time_ns = from->tottime_ns, EACH_PATH_MEASURE(COPY)};
}

static struct path marked_leaf(uint32_t parent, const struct path_weight *from) {
    return (struct path){parent, NO_FUNCTION, .ncalls = from->ncalls, .tottime_ns = from->time_ns,
                         EACH_PATH_MEASURE(COPY)};
}

static void add(struct path_weight *sum, struct path_weight part) {
    sum->ncalls = amount_add(sum->ncalls, part.ncalls);
    sum->time_ns += part.time_ns;
    EACH_PATH_MEASURE(ADD)
}

struct path_weight paths_total(const struct thread *thread) {
    struct path_weight total = {0};
    for (guint i = 0; i < thread->paths->len; i++) {
        add(&total, own_weight(&g_array_index(thread->paths, struct path, i)));
    }
    return total;
}

// The paths of all threads in one array, in their own order, with their inclusive weights.
static GArray *weigh_paths(const struct profile *profile) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct ranked_path));
    for (uint32_t thread = 0; thread < profile->threads->len; thread++) {
        const GArray *paths = profile_thread(profile, thread)->paths;
        uint32_t first = all->len;
        for (guint i = 0; i < paths->len; i++) {
            struct path path = g_array_index(paths, struct path, i);
            if (path.parent != NO_PARENT) path.parent += first;
            struct ranked_path entry = {thread, path, own_weight(&path)};
            g_array_append_val(all, entry);
        }
    }
    // Children come after their parents, so one backward pass sums a tree of any depth.
    struct ranked_path *entries = (struct ranked_path *)all->data;
    for (guint i = all->len; i-- > 0;) {
        if (entries[i].path.parent == NO_PARENT) continue;
        add(&entries[entries[i].path.parent].inclusive, entries[i].inclusive);
    }
    return all;
}

struct sort_key {
    uint64_t time_ns;
    uint32_t index;
};

// A parent weighs at least as much as its child, and on a tie its lower index puts it first.
static int compare_keys(const void *left, const void *right) {
    const struct sort_key *one = left, *other = right;
    return one->time_ns != other->time_ns ? COMPARE(other->time_ns, one->time_ns)
                                          : COMPARE(one->index, other->index);
}

GArray *paths_rank(const struct profile *profile) {
    g_autoptr(GArray) all = weigh_paths(profile);
    g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(struct sort_key), all->len);
    for (guint i = 0; i < all->len; i++) {
        struct sort_key key = {g_array_index(all, struct ranked_path, i).inclusive.time_ns, i};
        g_array_append_val(keys, key);
    }
    g_array_sort(keys, compare_keys);

    GArray *ranking = g_array_sized_new(FALSE, FALSE, sizeof(struct ranked_path), all->len);
    g_autofree uint32_t *ranks = g_new0(uint32_t, all->len);
    for (guint rank = 0; rank < keys->len; rank++) {
        uint32_t index = g_array_index(keys, struct sort_key, rank).index;
        struct ranked_path entry = g_array_index(all, struct ranked_path, index);
        if (entry.path.parent != NO_PARENT) entry.path.parent = ranks[entry.path.parent];
        ranks[index] = rank;
        g_array_append_val(ranking, entry);
    }
    return ranking;
}

// A restored path, or the top of a thread, with the weight that its children have yet to explain.
struct branch {
    uint32_t thread;
    uint32_t index;        // among the thread's paths; NO_PARENT for the top
    uint32_t marked_leaf;  // the index of its marked child; NO_PARENT while it has none
    struct path_weight unexplained;
};

// What is left of an unmeasured amount is unmeasured.
static bool take(uint64_t *amount, uint64_t part) {
    if (part > *amount) return false;
    if (is_measured(*amount)) *amount -= part;
    return true;
}

static bool subtract(struct path_weight *weight, struct path_weight part) {
#define AND_TAKE(id, member, ...) &&take(&weight->member, part.member)
    return take(&weight->ncalls, part.ncalls) && take(&weight->time_ns, part.time_ns)
                                                     EACH_PATH_MEASURE(AND_TAKE);
}

static bool restore_path(GArray *paths, const struct ranked_path *entry, struct branch *above,
                         struct branch *branch) {
    struct path path = entry->path;
    path.parent = above->index;
    *branch = (struct branch){entry->thread, paths->len, NO_PARENT, entry->inclusive};
    if (above->thread != entry->thread || !subtract(&above->unexplained, entry->inclusive) ||
        !subtract(&branch->unexplained, own_weight(&path))) {
        return false;
    }
    if (path.parent != NO_PARENT &&
        g_array_index(paths, struct path, path.parent).function == NO_FUNCTION) {
        return false;
    }
    if (path.function == NO_FUNCTION) {
        above->marked_leaf = branch->index;
        branch->marked_leaf = branch->index;  // a marked leaf never gets a child
    }
    g_array_append_val(paths, path);
    return true;
}

static void fold_into_marked_leaf(GArray *paths, const struct branch *branch) {
    struct path_weight rest = branch->unexplained;
    if (amount_or_zero(rest.ncalls) == 0 && rest.time_ns == 0) return;
    if (branch->marked_leaf == NO_PARENT) {
        struct path leaf = marked_leaf(branch->index, &rest);
        g_array_append_val(paths, leaf);
    } else {
        struct path *leaf = &g_array_index(paths, struct path, branch->marked_leaf);
        add(&rest, own_weight(leaf));
        *leaf = marked_leaf(leaf->parent, &rest);
    }
}

bool paths_restore(struct profile *profile, const GArray *ranking,
                   const struct path_weight *totals) {
    // The threads' tops come first, then one branch for each ranked path.
    size_t tops = profile->threads->len;
    g_autofree struct branch *branches = g_new0(struct branch, tops + ranking->len);
    for (uint32_t thread = 0; thread < tops; thread++) {
        branches[thread] = (struct branch){thread, NO_PARENT, NO_PARENT, totals[thread]};
    }
    for (guint rank = 0; rank < ranking->len; rank++) {
        const struct ranked_path *entry = &g_array_index(ranking, struct ranked_path, rank);
        size_t above = entry->path.parent == NO_PARENT ? entry->thread : tops + entry->path.parent;
        GArray *paths = profile_thread(profile, entry->thread)->paths;
        if (!restore_path(paths, entry, &branches[above], &branches[tops + rank])) return false;
    }
    for (size_t i = 0; i < tops + ranking->len; i++) {
        fold_into_marked_leaf(profile_thread(profile, branches[i].thread)->paths, &branches[i]);
    }
    return true;
}
