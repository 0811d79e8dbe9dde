// Reads /proc.
#include "report/record/procfs.h"

#include <stdio.h>
#include <sys/sysmacros.h>

#define DELETED_MARK " (deleted)"

static GArray *numbers_in(const char *folder) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        int32_t number = (int32_t)g_ascii_strtoll(name, NULL, 10);
        if (number > 0) g_array_append_val(numbers, number);
    }
    return numbers;
}

static GArray *tasks_of(int32_t pid) {
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
    return numbers_in(folder);
}

// Reads a number, and steps over the one character after it.
static uint64_t next_number(char **text, guint base) {
    uint64_t number = g_ascii_strtoull(*text, text, base);
    *text += **text != '\0';
    return number;
}

// `7f00-7f10 rw-s 00000000 08:01 1234    /a path (deleted)`
static struct mapping parse_mapping(char *line) {
    struct mapping mapping = {.start = next_number(&line, 16)};
    mapping.end = next_number(&line, 16);
    mapping.writable = line[1] == 'w';
    mapping.shared = line[3] == 's';
    line += strlen("rw-s ");
    next_number(&line, 16);
    unsigned major_number = next_number(&line, 16);
    mapping.device = makedev(major_number, next_number(&line, 16));
    mapping.inode = next_number(&line, 10);

    GString *path = g_string_new(g_strchug(g_strdelimit(line, "\n", '\0')));
    mapping.deleted = g_str_has_suffix(path->str, DELETED_MARK);
    if (mapping.deleted) g_string_truncate(path, path->len - strlen(DELETED_MARK));
    g_string_replace(path, "\\012", "\n", 0);
    mapping.path = g_string_free(path, FALSE);
    return mapping;
}

static void mapping_clear(void *mapping) {
    g_free(((struct mapping *)mapping)->path);
}

static GArray *read_mappings(int32_t task) {
    char path[32];
    g_snprintf(path, sizeof path, "/proc/%d/maps", task);
    FILE *file = fopen(path, "re");
    if (!file) return NULL;
    GArray *mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
    g_array_set_clear_func(mappings, mapping_clear);
    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        struct mapping mapping = parse_mapping(line);
        g_array_append_val(mappings, mapping);
    }
    fclose(file);
    return mappings;
}

GArray *procfs_mappings(int32_t pid, int32_t *task) {
    *task = pid;
    GArray *mappings = read_mappings(pid);
    if (!mappings || mappings->len > 0) return mappings;
    g_autoptr(GArray) tasks = tasks_of(pid);
    for (guint i = 0; i < tasks->len && mappings->len == 0; i++) {
        *task = g_array_index(tasks, int32_t, i);
        GArray *found = read_mappings(*task);
        if (!found) continue;
        g_array_unref(mappings);
        mappings = found;
    }
    return mappings;
}

int32_t procfs_status(int32_t id, const char *field) {
    g_autofree char *path = g_strdup_printf("/proc/%d/status", id);
    g_autofree char *label = g_strconcat("\n", field, ":\t", NULL);
    g_autofree char *text = NULL;
    char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, label) : NULL;
    if (!line) return 0;
    *strchrnul(line + 1, '\n') = '\0';
    return (int32_t)g_ascii_strtoll(strrchr(line, '\t'), NULL, 10);
}

GArray *procfs_descendants(int32_t pid) {
    g_autoptr(GArray) all = numbers_in("/proc");
    int32_t *pids = (int32_t *)all->data;
    g_autofree int32_t *parents = g_new(int32_t, all->len);
    for (guint i = 0; i < all->len; i++) parents[i] = procfs_status(pids[i], "PPid");

    GArray *family = g_array_append_val(g_array_new(FALSE, FALSE, sizeof pid), pid);
    for (guint next = 0; next < family->len; next++) {
        for (guint i = 0; i < all->len; i++) {
            if (parents[i] != g_array_index(family, int32_t, next)) continue;
            g_array_append_val(family, pids[i]);
            parents[i] = 0;
        }
    }
    return g_array_remove_index(family, 0);
}

static int32_t find_task(int32_t pid, int32_t own_tid) {
    if (procfs_status(pid, "NSpid") == pid) return own_tid;
    g_autoptr(GArray) tasks = tasks_of(pid);
    for (guint i = 0; i < tasks->len; i++) {
        int32_t task = g_array_index(tasks, int32_t, i);
        if (procfs_status(task, "NSpid") == own_tid) return task;
    }
    return 0;
}

// Another process's thread has no clock that we may read, but the scheduler tells the same.
char *procfs_thread_file(int32_t pid, int32_t own_tid, const char *name) {
    g_autofree char *path =
        g_strdup_printf("/proc/%d/task/%d/%s", pid, find_task(pid, own_tid), name);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

uint64_t procfs_cpu_ns(int32_t pid, int32_t own_tid) {
    g_autofree char *text = procfs_thread_file(pid, own_tid, "schedstat");
    return text ? g_ascii_strtoull(text, NULL, 10) : 0;
}

char *procfs_foreign_root(int32_t task) {
    g_autofree char *link = g_strdup_printf("/proc/%d/ns/mnt", task);
    g_autofree char *theirs = g_file_read_link(link, NULL);
    g_autofree char *ours = g_file_read_link("/proc/self/ns/mnt", NULL);
    return g_strcmp0(theirs, ours) == 0 ? NULL : g_strdup_printf("/proc/%d/root", task);
}
