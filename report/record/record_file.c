// Checked access to a record's file.
#include "report/record/record_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "preload/shared/moment.h"
#include "preload/shared/time_namespace.h"
#include "report/base/error.h"

enum { ROOM_TO_GROW = 64 << 20, COPIES_ALLOWED = 16 };

static bool check_header(const char *path, int descriptor, struct record_header *header,
                         struct stat *status, GError **error) {
    ssize_t got = pread(descriptor, header, sizeof *header, 0);
    // In this order, as a running process may be making its file longer.
    if (got < 0 || fstat(descriptor, status) != 0)
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    if (got == 0 || (got == sizeof *header && header->magic == 0)) {
        return fail(error, "%s is blank: its process was ended before it recorded a call", path);
    }
    if (got >= (ssize_t)sizeof header->magic && header->magic != RECORD_MAGIC) {
        return fail(error, "%s is not a callprof record", path);
    }
    if (got >= (ssize_t)offsetof(struct record_header, chunk_count) &&
        header->version != RECORD_VERSION) {
        return fail(error,
                    "%s was recorded by another version of callprof (format %u, not %d); finish "
                    "it with that version",
                    path, header->version, RECORD_VERSION);
    }
    if (got == sizeof *header && header->used_size > RECORD_SIZE_LIMIT) {
        return fail(error, "%s is damaged: its stated size is over the limit of %d GiB", path,
                    (int)(RECORD_SIZE_LIMIT >> 30));
    }
    if (got < (ssize_t)sizeof *header || header->used_size > (uint64_t)status->st_size) {
        return fail(error, "%s is truncated", path);
    }
    return true;
}

// The file is sparse, and can be far larger than what it holds.
static size_t size_to_map(uint64_t used_size, uint64_t file_size) {
    return MIN(file_size, 2 * MIN(used_size, file_size) + ROOM_TO_GROW);
}

static void add_mapping(struct record_file *file, void *start, size_t size) {
    struct iovec mapping = {start, size};
    g_array_append_val(file->mappings, mapping);
}

static struct iovec latest_mapping(const struct record_file *file) {
    return g_array_index(file->mappings, struct iovec, file->mappings->len - 1);
}

// With an old size of 0, mremap maps the same file once more. It needs no name, which the file may
// have lost, and leaves the earlier mapping in place for those who point into it.
static void map_again(struct record_file *file) {
    struct stat status;
    if (stat(file->path, &status) == 0 && status.st_ino == file->inode) {
        file->file_size = status.st_size;
    }
    size_t size = size_to_map(ACQUIRE(file->header->used_size), file->file_size);
    if (size <= latest_mapping(file).iov_len) return;
    void *start = mremap(file->header, 0, size, MREMAP_MAYMOVE);
    if (start != MAP_FAILED) add_mapping(file, start, size);
}

static bool is_mapped(const struct record_file *file, uint64_t offset, size_t size) {
    size_t mapped = latest_mapping(file).iov_len;
    return offset <= mapped && size <= mapped - offset;
}

static uint64_t count_hole_bytes(int descriptor, off_t end) {
    uint64_t sum = 0;
    for (off_t hole = 0, data = 0;
         data < end && (hole = lseek(descriptor, data, SEEK_HOLE)) >= 0 && hole < end;) {
        data = lseek(descriptor, hole, SEEK_DATA);
        if (data <= hole || data > end) data = end;
        sum += data - hole;
    }
    return sum;
}

static struct record_file *map_record(const char *path, const char *name, int descriptor,
                                      int protection, GError **error) {
    struct stat status = {0};
    struct record_header header;
    if (!check_header(name, descriptor, &header, &status, error)) return NULL;
    size_t size = size_to_map(header.used_size, status.st_size);
    void *mapping = mmap(NULL, size, protection, MAP_SHARED, descriptor, 0);
    if (mapping == MAP_FAILED) {
        fail(error, "cannot map %s: %s", name, g_strerror(errno));
        return NULL;
    }
    struct record_file *file = g_new0(struct record_file, 1);
    file->path = g_strdup(path);
    file->name = g_strdup(name);
    file->header = mapping;
    file->file_size = status.st_size;
    file->inode = status.st_ino;
    file->hole_bytes = count_hole_bytes(descriptor, (off_t)header.used_size);
    file->mappings = g_array_new(FALSE, FALSE, sizeof(struct iovec));
    add_mapping(file, mapping, size);
    return file;
}

struct record_file *record_file_open_as(const char *path, const char *name, bool writable,
                                        GError **error) {
    int descriptor = open(path, (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        fail(error, "cannot open %s: %s", name, g_strerror(errno));
        return NULL;
    }
    struct record_file *file =
        map_record(path, name, descriptor, PROT_READ | (writable ? PROT_WRITE : 0), error);
    close(descriptor);
    return file;
}

struct record_file *record_file_open(const char *path, bool writable, GError **error) {
    return record_file_open_as(path, path, writable, error);
}

void record_file_close(struct record_file *file) {
    for (guint i = 0; i < file->mappings->len; i++) {
        struct iovec mapping = g_array_index(file->mappings, struct iovec, i);
        munmap(mapping.iov_base, mapping.iov_len);
    }
    g_array_unref(file->mappings);
    g_clear_error(&file->passed_limit);
    g_free(file->path);
    g_free(file->name);
    g_free(file);
}

bool record_file_check(const struct record_file *file, GError **error) {
    if (!file->damaged) return true;
    return fail(
        error, "%s is damaged: %s", file->name,
        file->passed_limit ? file->passed_limit->message : "its tables do not fit together");
}

void *record_file_at(struct record_file *file, const void *address, size_t size) {
    uint32_t count = ACQUIRE(file->header->chunk_count);
    for (uint32_t i = 0; i < MIN(count, RECORD_CHUNK_LIMIT); i++) {
        struct record_chunk chunk = file->header->chunks[i];
        uint64_t within = (uintptr_t)address - chunk.address;
        if (within >= chunk.size || size > chunk.size - within) continue;
        uint64_t offset = chunk.offset + within;
        if (!is_mapped(file, offset, size)) map_again(file);
        if (!is_mapped(file, offset, size) || offset % RECORD_ALIGNMENT) break;
        return (char *)latest_mapping(file).iov_base + offset;
    }
    file->damaged = true;
    return NULL;
}

void *record_file_take(struct record_file *file, const void *address, size_t size) {
    void *place = file->passed_limit ? NULL : record_file_at(file, address, size);
    if (!place) return NULL;
    uint64_t held = ACQUIRE(file->header->used_size) - file->hole_bytes;
    file->bytes_taken += size;
    if (file->bytes_taken / COPIES_ALLOWED <= held) return place;
    file->damaged = true;
    fail(&file->passed_limit, "its tables add up to over the limit of %d times its size",
         COPIES_ALLOWED);
    return NULL;
}

char *record_file_text(struct record_file *file, const char *address) {
    const char *text = record_file_at(file, address, 1);
    if (!text) return g_strdup("");
    struct iovec mapping = latest_mapping(file);
    size_t room = mapping.iov_len - (text - (const char *)mapping.iov_base);
    return g_strndup(text, strnlen(text, MIN(room, RECORD_PATH_SIZE)));
}

void record_file_visit(struct record_file *file, const struct record_list *list, size_t item_size,
                       record_visitor *visit, void *context) {
    ptrdiff_t earliest_offset = 0;
    for (const struct record_block *address = ACQUIRE(list->first); address;) {
        struct record_block *block = record_file_at(file, address, sizeof *block);
        if (!block) return;
        // A block is full before it gets a successor, so this order never skips an item.
        const struct record_block *next = ACQUIRE(block->next);
        uint64_t size = sizeof *block + (uint64_t)ACQUIRE(block->count) * item_size;
        // The block's items can reach past the mapping in which its header was found.
        block = record_file_take(file, address, size);
        if (!block) return;
        // Space is handed out in order, so a list that leads backwards would be a loop.
        ptrdiff_t offset = (char *)block - (char *)latest_mapping(file).iov_base;
        if (offset < earliest_offset) {
            file->damaged = true;
            return;
        }
        earliest_offset = offset + (ptrdiff_t)size;
        for (uint64_t at = sizeof *block; at < size; at += item_size) {
            visit((char *)block + at, (uintptr_t)address + at, context);
        }
        address = next;
    }
}

struct copies {
    GArray *items, *addresses;
};

static void copy_item(void *item, uint64_t address, void *context) {
    struct copies *copies = context;
    g_array_append_vals(copies->items, item, 1);
    if (copies->addresses) g_array_append_val(copies->addresses, address);
}

GArray *record_file_copy(struct record_file *file, const struct record_list *list, size_t item_size,
                         GArray *addresses) {
    struct copies copies = {g_array_new(FALSE, FALSE, item_size), addresses};
    record_file_visit(file, list, item_size, copy_item, &copies);
    return copies.items;
}

struct record_moment record_moment_now(void) {
    return moment_read(clock_gettime);
}

static int64_t own_clock_offset_ns(void) {
    static bool known;
    static int64_t offset_ns;
    g_autofree char *text = NULL;
    if (!known && g_file_get_contents(TIME_OFFSETS_FILE, &text, NULL, NULL)) {
        offset_ns = time_offsets_monotonic_ns(text);
    }
    known = true;
    return offset_ns;
}

struct record_moment record_moment_for(const struct record_header *header,
                                       struct record_moment own) {
    own.ns += (uint64_t)header->clock_offset_ns - (uint64_t)own_clock_offset_ns();
    return own;
}

struct record_moment record_moment_from(const struct record_header *header,
                                        struct record_moment stated) {
    stated.ns -= record_moment_for(header, (struct record_moment){0}).ns;
    return stated;
}

// NULL when the record has none.
static char *find_lifeline(const char *root, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return NULL;
    char name[RECORD_LIFELINE_SIZE] = "";
    ssize_t got =
        pread(descriptor, name, sizeof name - 1, offsetof(struct record_header, lifeline));
    close(descriptor);
    if (got <= 0 || !g_str_has_suffix(name, LIFELINE_SUFFIX)) return NULL;
    return g_strconcat(root ? root : "", name, NULL);
}

static bool is_locked(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    struct flock lock = {.l_type = F_WRLCK};
    bool locked = fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(descriptor);
    return locked;
}

// The process's mapping holds a lock on the file, which tells more than its pid: that can be
// reused, or belong to another namespace, and it survives exec.
bool record_is_live_under(const char *root, const char *path) {
    if (is_locked(path)) return true;
    g_autofree char *lifeline = find_lifeline(root, path);
    return lifeline && is_locked(lifeline);
}

bool record_is_live(const char *path) {
    return record_is_live_under(NULL, path);
}

bool record_is_blank(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    uint64_t magic = 0;
    bool blank = read(descriptor, &magic, sizeof magic) >= 0 && magic == 0;
    close(descriptor);
    return blank;
}

// A record is not trusted to name just any file.
static void remove_from_shared_memory(const char *path) {
    if (path && g_str_has_prefix(path, "/dev/shm/callprof-") && !strstr(path, "/../")) unlink(path);
}

void record_remove(const char *path) {
    g_autofree char *lifeline = find_lifeline(NULL, path);
    g_autofree char *target = g_file_read_link(path, NULL);
    remove_from_shared_memory(lifeline);
    remove_from_shared_memory(target);
    unlink(path);
}
