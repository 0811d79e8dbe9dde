// Keeps each record open until its process has ended, and its periods a little longer.
#include "report/sampling/record_watch.h"

#include "report/record/catalog.h"

// A list of the record's, as far as it has been read.
struct list_copy {
    struct list_reader reader;
    GPtrArray *items;  // in the file's mapping
};

struct watched {
    char *path;
    struct record_file *file;  // NULL before it has a header, and after its process has ended
    int32_t pid;
    uint64_t start_ns, end_ns;  // 0 until those two times
    struct periods *periods;
    struct list_reader edges;
    struct list_copy functions, modules;
};

struct record_watch {
    struct namer *namer;
    GHashTable *seen;    // the set of all paths
    guint ended_seen;    // the size of known_records' `ended` at the last update
    GPtrArray *watched;  // struct watched
    GHashTable *by_pid;  // a GPtrArray of those that have had a header
    bool missed_switches;
};

static void free_watched(void *item) {
    struct watched *watched = item;
    g_clear_pointer(&watched->file, record_file_close);
    periods_free(watched->periods);
    g_ptr_array_unref(watched->functions.items);
    g_ptr_array_unref(watched->modules.items);
    g_free(watched);
}

struct record_watch *record_watch_new(struct namer *namer) {
    struct record_watch watch = {
        .namer = namer,
        .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .watched = g_ptr_array_new_with_free_func(free_watched),
        .by_pid = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    return g_memdup2(&watch, sizeof watch);
}

void record_watch_free(struct record_watch *watch) {
    g_hash_table_unref(watch->by_pid);
    g_ptr_array_unref(watch->watched);
    g_hash_table_unref(watch->seen);
    g_free(watch);
}

static void take_in(struct record_watch *watch, GHashTable *records) {
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, records);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
        if (g_hash_table_contains(watch->seen, path)) continue;
        struct watched watched = {.path = g_strdup(path),
                                  .periods = periods_new(),
                                  .functions.items = g_ptr_array_new(),
                                  .modules.items = g_ptr_array_new()};
        g_hash_table_add(watch->seen, watched.path);
        g_ptr_array_add(watch->watched, g_memdup2(&watched, sizeof watched));
    }
}

static void open_record(struct record_watch *watch, struct watched *watched) {
    watched->file = record_file_open(watched->path, false, NULL);
    if (!watched->file) return;
    const struct record_header *header = watched->file->header;
    watched->pid = header->pid;
    watched->start_ns = record_moment_from(header, header->start).ns;
    void *key = GINT_TO_POINTER(watched->pid);
    if (!g_hash_table_contains(watch->by_pid, key)) {
        g_hash_table_insert(watch->by_pid, key, g_ptr_array_new());
    }
    g_ptr_array_add(g_hash_table_lookup(watch->by_pid, key), watched);
}

// NULL if the list has no such item. They are numbered from 1.
static const void *numbered(struct list_copy *copy, struct record_file *file,
                            const struct record_list *list, size_t item_size, uint32_t number) {
    while (copy->items->len < number) {
        const void *item = list_reader_next(&copy->reader, file, list, item_size);
        if (!item) return NULL;
        g_ptr_array_add(copy->items, (void *)item);
    }
    return number ? copy->items->pdata[number - 1] : NULL;
}

static void note_inlined_hook(struct namer *namer, struct watched *watched,
                              const struct record_call_place *place, uint32_t callee) {
    struct record_file *file = watched->file;
    const struct record_header *header = file->header;
    const struct record_function *function =
        numbered(&watched->functions, file, &header->functions, sizeof *function, callee);
    if (!function) return;
    const struct record_module *host =
        numbered(&watched->modules, file, &header->modules, sizeof *host, place->hook_module);
    const struct record_module *owner =
        numbered(&watched->modules, file, &header->modules, sizeof *owner, function->module);
    if (!host || !owner) return;
    g_autofree char *host_path = record_file_text(file, host->path);
    g_autofree char *owner_path = record_file_text(file, owner->path);
    struct module_identity identities[] = {catalog_identity(host_path, &host->identity),
                                           catalog_identity(owner_path, &owner->identity)};
    namer_note_inlined_hook(namer, &identities[0], place->hook_offset, &identities[1],
                            function->offset);
}

static void read_edges(struct namer *namer, struct watched *watched) {
    struct record_file *file = watched->file;
    for (const struct record_edge *edge;
         (edge = list_reader_next(&watched->edges, file, &file->header->edges, sizeof *edge));) {
        const struct record_call_place *place =
            edge->place ? record_file_at(file, edge->place, sizeof *place) : NULL;
        if (place && place->may_be_inlined && place->seems_inlined) {
            note_inlined_hook(namer, watched, place, edge->callee);
        }
    }
}

static void read_on(struct record_watch *watch, struct watched *watched, GHashTable *running,
                    uint64_t forget_ns) {
    if (!watched->file) open_record(watch, watched);
    if (watched->file) {
        periods_read(watched->periods, watched->file, forget_ns);
        watch->missed_switches |= periods_missed_switches(watched->periods);
        read_edges(watch->namer, watched);
    }
    if (g_hash_table_contains(running, watched->path)) return;
    g_clear_pointer(&watched->file, record_file_close);
    watched->end_ns = record_moment_now().ns;
}

static void forget(struct record_watch *watch, guint index) {
    struct watched *watched = watch->watched->pdata[index];
    GPtrArray *namesakes = g_hash_table_lookup(watch->by_pid, GINT_TO_POINTER(watched->pid));
    if (namesakes && g_ptr_array_remove(namesakes, watched) && namesakes->len == 0) {
        g_hash_table_remove(watch->by_pid, GINT_TO_POINTER(watched->pid));
    }
    g_ptr_array_remove_index_fast(watch->watched, index);
}

void record_watch_update(struct record_watch *watch, struct known_records records,
                         uint64_t forget_ns) {
    take_in(watch, records.running);
    if (g_hash_table_size(records.ended) != watch->ended_seen) take_in(watch, records.ended);
    watch->ended_seen = g_hash_table_size(records.ended);
    for (guint i = watch->watched->len; i-- > 0;) {
        struct watched *watched = watch->watched->pdata[i];
        if (!watched->end_ns) {
            read_on(watch, watched, records.running, forget_ns);
        } else if (watched->end_ns < forget_ns) {
            forget(watch, i);
        }
    }
}

const struct periods *record_watch_periods(const struct record_watch *watch,
                                           const struct image *image) {
    const GPtrArray *namesakes = g_hash_table_lookup(watch->by_pid, GINT_TO_POINTER(image->pid));
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const struct watched *watched = namesakes->pdata[i];
        if (image_ran_at(image, watched->start_ns)) return watched->periods;
    }
    return NULL;
}

bool record_watch_missed_switches(const struct record_watch *watch) {
    return watch->missed_switches;
}
