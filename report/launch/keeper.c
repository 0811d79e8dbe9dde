// Reads the lists of modules in running records now and then. No process waits for this.
#include "report/launch/keeper.h"

#include <sys/vfs.h>
#include <time.h>

#include "report/record/catalog.h"

enum {
    LEAST_PAUSE_NS = 50 * 1000 * 1000,
    PAUSE_PER_WORK = 100,  // with any number of processes, it takes 1% of a processor at most
};

struct keeper {
    struct symbolizer *symbolizer;
    GHashTable *tried;  // a set of struct symbolizer_module *
    uint64_t next_look_ns;
};

struct keeper *keeper_new(struct symbolizer *symbolizer) {
    struct keeper keeper = {symbolizer, g_hash_table_new(NULL, NULL), 0};
    return g_memdup2(&keeper, sizeof keeper);
}

void keeper_free(struct keeper *keeper) {
    g_hash_table_unref(keeper->tried);
    g_free(keeper);
}

// These file systems rename a deleted file that is open, and its folder then cannot be removed.
static bool would_obstruct(const char *path) {
    struct statfs status;
    if (statfs(path, &status) != 0) return false;
    return status.f_type == NFS_SUPER_MAGIC || status.f_type == FUSE_SUPER_MAGIC ||
           status.f_type == CIFS_SUPER_MAGIC || status.f_type == SMB2_SUPER_MAGIC;
}

static bool hold_if_it_leads_to(struct symbolizer_module *module, const char *link,
                                const char *path) {
    g_autofree char *target = g_file_read_link(link, NULL);
    return target && g_str_has_prefix(target, path) && !would_obstruct(link) &&
           symbolizer_hold(module, link);
}

// A file that has no name, such as a memfd, can be reached while it is the program or is open, and
// by root while it is mapped.
static void hold_through_process(struct symbolizer_module *module, const char *path, int pid) {
    g_autofree char *program = g_strdup_printf("/proc/%d/exe", pid);
    if (hold_if_it_leads_to(module, program, path)) return;
    static const char *const places[] = {"fd", "map_files"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *folder = g_strdup_printf("/proc/%d/%s", pid, places[i]);
        g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
        for (const char *name; entries && (name = g_dir_read_name(entries));) {
            g_autofree char *link = g_build_filename(folder, name, NULL);
            if (hold_if_it_leads_to(module, link, path)) return;
        }
    }
}

static void hold_modules(struct keeper *keeper, struct record_file *file) {
    g_autoptr(GArray) entries =
        record_file_copy(file, &file->header->modules, sizeof(struct record_module), NULL);
    for (guint i = 0; i < entries->len && !file->damaged; i++) {
        const struct record_module *entry = &g_array_index(entries, struct record_module, i);
        if (!entry->has_hooks) continue;
        g_autofree char *path = record_file_text(file, entry->path);
        struct module_identity identity = catalog_identity(path, &entry->identity);
        struct symbolizer_module *module = symbolizer_open(keeper->symbolizer, &identity);
        if (!*path || !g_hash_table_add(keeper->tried, module) || would_obstruct(path)) continue;
        if (!symbolizer_hold(module, path)) hold_through_process(module, path, file->header->pid);
    }
}

static uint64_t processor_time_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

// Returns the processor time that it took.
static uint64_t look_at_all(struct keeper *keeper, GHashTable *running) {
    uint64_t start_ns = processor_time_ns();
    GHashTableIter paths;
    g_hash_table_iter_init(&paths, running);
    for (void *path; g_hash_table_iter_next(&paths, &path, NULL);) {
        g_autoptr(RecordFile) file = record_file_open(path, false, NULL);
        if (file) hold_modules(keeper, file);
    }
    return processor_time_ns() - start_ns;
}

uint64_t keeper_look(struct keeper *keeper, GHashTable *running) {
    if (g_hash_table_size(running) == 0) return UINT64_MAX;
    uint64_t now_ns = record_moment_now().ns;
    if (now_ns >= keeper->next_look_ns) {
        uint64_t work_ns = look_at_all(keeper, running);
        keeper->next_look_ns = now_ns + MAX(LEAST_PAUSE_NS, work_ns * PAUSE_PER_WORK);
    }
    return keeper->next_look_ns - now_ns;
}
