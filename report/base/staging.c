// Locks the places where output is staged, and removes those that were abandoned.
#include "report/base/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// By the time that a lock is granted, its earlier holder may have removed the file.
static bool is_still_at(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && lstat(path, &named) == 0 && held.st_ino == named.st_ino;
}

int staging_lock(const char *path) {
    for (;;) {
        int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (descriptor < 0) return -1;
        bool locked = TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) == 0;
        if (locked && is_still_at(descriptor, path)) return descriptor;
        close(descriptor);
        if (locked) continue;
        unlink(path);
        return -1;
    }
}

void staging_remove_folder(const char *path) {
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        unlink(file);
    }
    rmdir(path);
}

static void remove_if_abandoned(const char *path) {
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(path);
    close(descriptor);
}

static bool is_staging_name(const char *name) {
    return strlen(name) == strlen(STAGING_PATTERN) &&
           strncmp(name, STAGING_PATTERN, strcspn(STAGING_PATTERN, "X")) == 0;
}

static void sweep(const char *folder, bool with_folders) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!is_staging_name(name)) continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0 || status.st_uid != geteuid()) continue;
        if (S_ISREG(status.st_mode)) remove_if_abandoned(path);
        if (S_ISDIR(status.st_mode) && with_folders) staging_remove_folder(path);
    }
}

void staging_sweep(const char *folder) {
    sweep(folder, true);
}

int staging_create_file(const char *folder, char **path) {
    sweep(folder, false);
    for (;;) {
        g_autofree char *name = g_build_filename(folder, STAGING_PATTERN, NULL);
        int descriptor = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666);
        if (descriptor < 0) return -1;
        // Where there are no locks, nobody sweeps either.
        (void)TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX));
        if (is_still_at(descriptor, name)) {
            *path = g_steal_pointer(&name);
            return descriptor;
        }
        close(descriptor);
    }
}
