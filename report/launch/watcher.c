// Watches the records. A file counts as closed once its last mapping is gone, so that event marks
// the very moment at which its process ended or called exec.
#include "report/launch/watcher.h"

#include <sys/inotify.h>
#include <unistd.h>

#include "report/model/profile.h"
#include "report/record/record_file.h"

// A search opens every record, so with many of them it is repeated less often.
enum { SEARCH_PAUSE_NS = 2 * 1000 * 1000, PAUSE_PER_SEARCH_TIME = 10 };

// From the call of _exit until the launcher hears that the process is gone.
enum { LONGEST_EXIT_NS = 1000 * 1000 * 1000 };

void watcher_start(struct watcher *watcher, struct workspace *workspace) {
    *watcher = (struct watcher){.workspace = workspace};
    watcher->running = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    watcher->ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    watcher->events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    // IN_ATTRIB only ends the wait: a process touches the board when it has posted a request.
    for (size_t i = 0; i < G_N_ELEMENTS(watcher->watches); i++) {
        watcher->watches[i] = inotify_add_watch(watcher->events, workspace->record_folders[i],
                                                IN_CREATE | IN_CLOSE_WRITE | IN_ATTRIB);
        watcher->misses_events |= watcher->watches[i] < 0;
    }
}

// The path of the record whose life the event tells of, or NULL.
static char *record_of(const struct watcher *watcher, const struct inotify_event *event) {
    const struct workspace *workspace = watcher->workspace;
    bool is_shared = event->wd == watcher->watches[1];
    if (!event->len || (!is_shared && workspace->uses_lifelines)) return NULL;
    if (g_str_has_suffix(event->name, LIFELINE_SUFFIX)) {
        int length = (int)(strlen(event->name) - strlen(LIFELINE_SUFFIX));
        return g_strdup_printf("%s/%.*s", workspace->record_folders[0], length, event->name);
    }
    if (!g_str_has_suffix(event->name, RECORD_SUFFIX)) return NULL;
    return g_build_filename(workspace->record_folders[is_shared], event->name, NULL);
}

static void note_end(struct watcher *watcher, const char *path) {
    if (!g_hash_table_remove(watcher->running, path)) return;
    struct record_moment now = record_moment_now();
    g_hash_table_insert(watcher->ends, workspace_make_room(watcher->workspace, path),
                        g_memdup2(&now, sizeof now));
}

static void handle_event(struct watcher *watcher, const struct inotify_event *event) {
    watcher->misses_events |= (event->mask & IN_Q_OVERFLOW) != 0;
    g_autofree char *path = record_of(watcher, event);
    if (!path) return;
    if (event->mask & IN_CREATE) {
        g_hash_table_add(watcher->running, g_steal_pointer(&path));
    } else if (event->mask & IN_CLOSE_WRITE) {
        note_end(watcher, path);
    }
}

void watcher_handle_events(struct watcher *watcher) {
    _Alignas(struct inotify_event) char buffer[8192];
    for (ssize_t size; (size = read(watcher->events, buffer, sizeof buffer)) > 0;) {
        for (const char *next = buffer; next < buffer + size;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            handle_event(watcher, event);
            next += sizeof *event + event->len;
        }
    }
}

uint64_t watcher_search(struct watcher *watcher) {
    if (!watcher->misses_events) return UINT64_MAX;
    uint64_t began_ns = record_moment_now().ns;
    if (began_ns < watcher->next_search_ns) return watcher->next_search_ns - began_ns;
    g_autoptr(GPtrArray) records = workspace_records(watcher->workspace);
    for (guint i = 0; i < records->len; i++) {
        const char *path = records->pdata[i];
        if (g_hash_table_contains(watcher->ends, path)) continue;
        if (record_is_live(path)) {
            g_hash_table_add(watcher->running, g_strdup(path));
        } else {
            note_end(watcher, path);
        }
    }
    uint64_t now_ns = record_moment_now().ns;
    uint64_t pause_ns = MAX(SEARCH_PAUSE_NS, (now_ns - began_ns) * PAUSE_PER_SEARCH_TIME);
    watcher->next_search_ns = now_ns + pause_ns;
    return pause_ns;
}

void watcher_clear(struct watcher *watcher) {
    if (watcher->events >= 0) close(watcher->events);
    g_hash_table_unref(watcher->running);
    g_hash_table_unref(watcher->ends);
}

struct image {
    char *path;
    int32_t pid;
    struct record_moment start;  // by the launcher's clock
};

static int compare_starts(const void *left, const void *right) {
    return COMPARE(((const struct image *)left)->start.ns, ((const struct image *)right)->start.ns);
}

// A call of _exit that the process long outlived was a vfork child's.
static bool exited_suddenly(const struct record_header *header) {
    return header->sudden_exit.ns && header->latest.ns - header->sudden_exit.ns < LONGEST_EXIT_NS;
}

// `successor` is the next record of the same pid, or NULL.
static void note_ending(const struct watcher *watcher, const struct child *child,
                        const struct image *image, const struct image *successor) {
    const struct record_moment *end = g_hash_table_lookup(watcher->ends, image->path);
    if (!end && record_is_live(image->path)) return;
    g_autoptr(RecordFile) file = record_file_open(image->path, true, NULL);
    if (!file) return;
    struct record_header *header = file->header;
    bool noted = header->ending != RECORD_NOT_ENDED;
    if (!end && successor) end = &successor->start;
    if (!end && image->pid == child->pid) end = &child->end;
    if (!noted && !end) return;
    if (!noted) header->latest = record_moment_for(header, *end);

    enum record_ending ending = successor ? RECORD_REPLACED : RECORD_VANISHED;
    bool collected = !successor && child_ending(child, image->pid, &ending, &header->status);
    if (!collected && !noted && !successor && exited_suddenly(header)) {
        ending = RECORD_EXITED;
        header->status = header->sudden_exit.status;
    }
    if (collected || !noted) header->ending = ending;
}

void watcher_note_endings(const struct watcher *watcher, const struct child *child,
                          GPtrArray *records) {
    g_autoptr(GArray) images = g_array_new(FALSE, FALSE, sizeof(struct image));
    for (guint i = 0; i < records->len; i++) {
        g_autoptr(RecordFile) file = record_file_open(records->pdata[i], false, NULL);
        struct image image = {.path = records->pdata[i]};
        if (file)
            image = (struct image){image.path, file->header->pid,
                                   record_moment_from(file->header, file->header->start)};
        g_array_append_val(images, image);
    }
    g_array_sort(images, compare_starts);
    g_autoptr(GHashTable) successors = g_hash_table_new(NULL, NULL);
    for (guint i = images->len; i-- > 0;) {
        struct image *image = &g_array_index(images, struct image, i);
        records->pdata[i] = image->path;
        note_ending(watcher, child, image,
                    g_hash_table_lookup(successors, GINT_TO_POINTER(image->pid)));
        g_hash_table_insert(successors, GINT_TO_POINTER(image->pid), image);
    }
}
