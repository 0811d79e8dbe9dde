// Chooses where the record's file goes. Callers hold the lock, which also covers the buffers.
#include "preload/process/record_place.h"

#include <string.h>

#include "preload/process/record.h"
#include "preload/process/record_growth.h"
#include "preload/process/settings.h"
#include "preload/system/kernel.h"
#include "preload/system/text.h"

// Shared memory can be small, as in a container. This much of it is left to the program.
enum { SHARED_MEMORY_RESERVE = 16 << 20 };

struct record_place record_place;
static char scratch[RECORD_PATH_SIZE];

static long make_folder(const char *path) {
    return KERNEL(mkdirat, AT_FDCWD, path, 0777);
}

// Returns the first error that says more than "it is there already".
static long make_parents(char *path) {
    for (char *end = path + 1; *end; end++) {
        if (*end != '/') continue;
        *end = '\0';
        long result = KERNEL(faccessat, AT_FDCWD, path, F_OK) == 0 ? 0 : make_folder(path);
        *end = '/';
        if (result < 0 && result != -EEXIST) return result;
    }
    return 0;
}

static long create_file(const char *path) {
    return KERNEL(openat, AT_FDCWD, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

// Calls `create` on `stem` + `suffix`, then on stem-2, stem-3 and so on until the name is free.
static long create_unique(struct text *stem, const char *suffix, long (*create)(const char *)) {
    size_t stem_length = stem->length;
    for (unsigned attempt = 1;; attempt++) {
        text_cut(stem, stem_length);
        if (attempt > 1) {
            text_add_char(stem, '-');
            text_add_number(stem, attempt, 10);
        }
        text_add(stem, suffix);
        long result = text_fits(stem) ? create(stem->buffer) : -ENAMETOOLONG;
        if (result != -EEXIST) return result;
    }
}

static struct text process_path(char *buffer, const char *folder, int pid) {
    struct text path = text_start(buffer, RECORD_PATH_SIZE);
    text_add(&path, folder);
    text_add(&path, "/callprof-");
    text_add(&path, settings.program);
    text_add_char(&path, '-');
    text_add_number(&path, pid, 10);
    return path;
}

static long make_profile_folder(int pid) {
    if (settings_under_run()) {
        memcpy(record_place.folder, settings.folder, strlen(settings.folder) + 1);
        return 0;
    }
    struct text path = process_path(record_place.folder, settings.folder, pid);
    long result = make_parents(record_place.folder);
    return result < 0 ? result : create_unique(&path, "", make_folder);
}

// A mapping keeps this lock after the descriptor is closed, and until the process ends.
static void lock_file(long descriptor) {
    struct flock whole_file = {.l_type = F_RDLCK};
    KERNEL(fcntl, descriptor, F_OFD_SETLK, &whole_file);
}

// Creates a file in `folder` and has `fill` put the record into it.
static long create_in(const char *folder, int pid, long (*fill)(long descriptor)) {
    struct text path = process_path(record_place.file, folder, pid);
    long descriptor = create_unique(&path, RECORD_SUFFIX, create_file);
    long result = descriptor;
    if (descriptor >= 0) {
        lock_file(descriptor);
        result = fill(descriptor);
        if (result < 0) KERNEL(unlinkat, AT_FDCWD, record_place.file);
        KERNEL(close, descriptor);
    }
    if (result < 0) record_place.file[0] = '\0';
    return result;
}

// Under `callprof run` this is the board's folder, where the launcher also looks.
static const char *shared_memory_folder(void) {
    if (!settings_under_run()) return "/dev/shm";
    size_t length = strlen(settings.board_path);
    while (length && settings.board_path[length] != '/') length--;
    memcpy(scratch, settings.board_path, length);
    scratch[length] = '\0';
    return scratch;
}

static long hold_lifeline(long descriptor) {
    struct statfs disk = {0};
    KERNEL(fstatfs, descriptor, &disk);
    if (record_needs_lifeline(&disk)) return -EOPNOTSUPP;
    lock_file(descriptor);
    long address = KERNEL(mmap, NULL, kernel_page_size(), PROT_NONE, MAP_SHARED, descriptor);
    return address < 0 ? address : KERNEL(madvise, address, kernel_page_size(), MADV_DONTFORK);
}

// It is named after the record, by which the launcher knows whose it is.
static long create_with_lifeline(long record_descriptor, uint64_t limit) {
    static char lifeline[RECORD_LIFELINE_SIZE];
    const char *name = record_place.file + strlen(record_place.file);
    while (*name != '/') name--;
    struct text path = text_start(lifeline, sizeof lifeline);
    text_add(&path, shared_memory_folder());
    text_add(&path, name);
    long descriptor = create_unique(&path, LIFELINE_SUFFIX, create_file);
    if (descriptor < 0) return descriptor;
    long result = hold_lifeline(descriptor);
    if (result == 0) result = record_create(record_descriptor, record_place.file, limit);
    if (result == 0) memcpy(record->lifeline, lifeline, sizeof lifeline);
    if (result < 0) KERNEL(unlinkat, AT_FDCWD, lifeline);
    KERNEL(close, descriptor);
    return result;
}

static long map_record_leaving(long descriptor, uint64_t reserve) {
    struct statfs disk = {0};
    KERNEL(fstatfs, descriptor, &disk);
    if (!record_can_live_on(&disk)) return -EOPNOTSUPP;
    uint64_t limit = record_growth_limit();
    if (disk.f_type == TMPFS_MAGIC && disk.f_blocks) {
        uint64_t room = disk.f_bavail * disk.f_bsize;
        if (room < reserve || room / 2 < RECORD_FIRST_CHUNK_SIZE) return -ENOSPC;
        if (room / 2 < limit) limit = room / 2;
    }
    return record_needs_lifeline(&disk) ? create_with_lifeline(descriptor, limit)
                                        : record_create(descriptor, record_place.file, limit);
}

static long map_record(long descriptor) {
    return map_record_leaving(descriptor, 0);
}

static long map_shared_record(long descriptor) {
    return map_record_leaving(descriptor, SHARED_MEMORY_RESERVE);
}

static long link_to_record(const char *path) {
    return KERNEL(symlinkat, record_place.file, AT_FDCWD, path);
}

long record_place_create(int pid) {
    record_place.file[0] = '\0';
    record_place.folder_error = make_profile_folder(pid);
    bool has_folder = record_place.folder_error == 0;
    long error =
        has_folder ? create_in(record_place.folder, pid, map_record) : record_place.folder_error;
    if (!error) return 0;
    long shared_error = create_in(shared_memory_folder(), pid, map_shared_record);
    if (shared_error) {
        record_place.file_error = error == -EOPNOTSUPP ? shared_error : error;
        return record_create(-1, NULL, RECORD_SIZE_LIMIT);
    }
    if (has_folder && !settings_under_run()) {
        struct text path = process_path(scratch, record_place.folder, pid);
        record_place.folder_error = create_unique(&path, RECORD_SUFFIX, link_to_record);
    }
    return 0;
}

static long save_record(long descriptor) {
    return record->used_size > record_growth_limit() ? -EFBIG : record_save(descriptor);
}

long record_place_save(int pid) {
    if (record_place.file[0]) return 0;
    if (record_place.folder_error) record_place.folder_error = make_profile_folder(pid);
    if (record_place.folder_error) return record_place.folder_error;
    return create_in(record_place.folder, pid, save_record);
}
