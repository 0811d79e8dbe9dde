// Looks for a process's record among its mappings.
#include "report/live/discovery.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload/shared/record_layout.h"
#include "report/record/procfs.h"

#define PERMISSION_ADVICE "run callprof as the process's user, or as root"

struct subject {
    int32_t pid, task;
    GArray *mappings;
};

G_GNUC_PRINTF(2, 3)
static struct discovery lacking(enum discovery_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (struct discovery){.kind = kind, .problem = problem, .descriptor = -1};
}

// On overlayfs, the device that a mapping states need not be the one that stat gives.
static bool is_mapped_file(const char *path, const struct stat *status,
                           const struct mapping *mapping) {
    struct statfs disk;
    return status->st_ino == mapping->inode &&
           (status->st_dev == mapping->device ||
            (statfs(path, &disk) == 0 && disk.f_type == OVERLAYFS_SUPER_MAGIC));
}

// Never for writing: `callprof run` takes a writer's close for the end of the process.
// Returns the descriptor, or a negative errno.
static int open_mapped_file(const struct subject *subject, const struct mapping *mapping) {
    // The second serves another mount namespace. The last serves a deleted file, but only root.
    g_autofree char *inside = g_strdup_printf("/proc/%d/root%s", subject->task, mapping->path);
    g_autofree char *mapped = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64,
                                              subject->task, mapping->start, mapping->end);
    const char *const ways[] = {mapping->path, inside, mapped};
    int failure = ENOENT;
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        struct stat status;
        bool exists = stat(ways[i], &status) == 0;
        if (exists && !is_mapped_file(ways[i], &status, mapping)) continue;
        int descriptor = open(ways[i], O_RDONLY | O_CLOEXEC);
        if (descriptor >= 0) return descriptor;
        if (errno != ENOENT) failure = errno;
    }
    return -failure;
}

static struct discovery explain_unopened(int32_t pid, const struct mapping *mapping, int failure) {
    bool denied = failure == EACCES || failure == EPERM;
    if (denied && mapping->deleted) {
        return lacking(DISCOVERY_UNREADABLE,
                       "the record of process %d, %s, was deleted; only root can still read it",
                       pid, mapping->path);
    }
    return lacking(failure == ENOENT ? DISCOVERY_NO_PROCESS : DISCOVERY_UNREADABLE,
                   "cannot open the record of process %d, %s: %s%s", pid, mapping->path,
                   g_strerror(failure), denied ? "; " PERMISSION_ADVICE : "");
}

// A launcher maps the records that it samples, and a vfork child has its parent's. A record of
// another version is let through, for the reader to refuse by name.
static bool is_own_record(int descriptor, int32_t pid) {
    struct record_header header;
    return pread(descriptor, &header, sizeof header, 0) == sizeof header &&
           header.magic == RECORD_MAGIC &&
           (header.version != RECORD_VERSION || header.pid == procfs_status(pid, "NSpid"));
}

static bool starts_record(int memory, uint64_t address) {
    uint64_t magic = 0;
    return address && address % (uint64_t)getpagesize() == 0 &&
           pread(memory, &magic, sizeof magic, (off_t)address) == sizeof magic &&
           magic == RECORD_MAGIC;
}

static bool points_to_record(int memory, const struct mapping *mapping) {
    // The library's variables come first, though the kernel may have joined other memory to them.
    enum { SEARCHED_SIZE = 1 << 20 };
    size_t size = MIN(mapping->end - mapping->start, SEARCHED_SIZE);
    g_autofree uint64_t *words = g_malloc(size);
    ssize_t count = pread(memory, words, size, (off_t)mapping->start) / (ssize_t)sizeof *words;
    for (ssize_t i = 0; i < count; i++) {
        if (starts_record(memory, words[i])) return true;
    }
    return false;
}

// A record in private memory has no name among the mappings, but one of the library's variables
// points to it. Those lie in its last mapping, `data`, and in the nameless one after that.
static struct discovery explain_no_file(const struct subject *subject, guint data) {
    g_autofree char *path = g_strdup_printf("/proc/%d/mem", subject->task);
    int memory = open(path, O_RDONLY | O_CLOEXEC);
    bool is_private = false;
    for (guint i = data; memory >= 0 && i < MIN(data + 2, subject->mappings->len); i++) {
        is_private |=
            points_to_record(memory, &g_array_index(subject->mappings, struct mapping, i));
    }
    if (memory >= 0) close(memory);
    if (is_private) {
        return lacking(DISCOVERY_UNREADABLE,
                       "process %d keeps its record in private memory, as it could create no file "
                       "in its folder or in /dev/shm; its profile is written when it exits",
                       subject->pid);
    }
    return lacking(DISCOVERY_NO_CALLS,
                   "process %d has recorded nothing yet%s; was it built with the flags from "
                   "`callprof flags --after-inlining`?",
                   subject->pid, memory < 0 ? ", or keeps its record in private memory" : "");
}

static struct discovery explain_no_record(const struct subject *subject) {
    for (guint i = subject->mappings->len; i-- > 0;) {
        const char *path = g_array_index(subject->mappings, struct mapping, i).path;
        if (strstr(path, "/libcallprof.so")) return explain_no_file(subject, i);
    }
    return lacking(DISCOVERY_NOT_PRELOADED,
                   "process %d is not being profiled; start it under `callprof run`, or with "
                   "LD_PRELOAD=libcallprof.so",
                   subject->pid);
}

static struct discovery search_mappings(const struct subject *subject) {
    for (guint i = 0; i < subject->mappings->len; i++) {
        const struct mapping *mapping = &g_array_index(subject->mappings, struct mapping, i);
        if (!mapping->shared || !mapping->writable || !strstr(mapping->path, "/callprof-") ||
            !g_str_has_suffix(mapping->path, RECORD_SUFFIX)) {
            continue;
        }
        int descriptor = open_mapped_file(subject, mapping);
        if (descriptor < 0) return explain_unopened(subject->pid, mapping, -descriptor);
        if (is_own_record(descriptor, subject->pid)) {
            return (struct discovery){.kind = DISCOVERY_RECORD,
                                      .descriptor = descriptor,
                                      .path = g_strdup(mapping->path),
                                      .root = procfs_foreign_root(subject->task)};
        }
        close(descriptor);
    }
    return explain_no_record(subject);
}

struct discovery discover_record(int32_t pid) {
    int32_t task = 0;
    g_autoptr(GArray) mappings = procfs_mappings(pid, &task);
    if (!mappings && (errno == ENOENT || errno == ESRCH)) {
        return lacking(DISCOVERY_NO_PROCESS, "there is no process %d", pid);
    }
    if (!mappings) {
        return lacking(DISCOVERY_UNREADABLE, "cannot look into process %d: %s%s", pid,
                       g_strerror(errno), errno == EMFILE ? "" : "; " PERMISSION_ADVICE);
    }
    if (mappings->len == 0) return lacking(DISCOVERY_NO_PROCESS, "process %d has ended", pid);
    return search_mappings(&(struct subject){pid, task, mappings});
}

void discovery_clear(struct discovery *discovery) {
    if (discovery->descriptor >= 0) close(discovery->descriptor);
    g_free(discovery->problem);
    g_free(discovery->path);
    g_free(discovery->root);
}
