// Marks a folder's profile as older than the latest run into it.
#include "report/folder/outdated.h"

#include <fcntl.h>
#include <unistd.h>

#include "report/store/store.h"

// It is empty, so that it fits on a full disk.
#define MARK ".callprof-outdated"

void outdated_mark(const char *folder) {
    g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
    g_autofree char *mark = g_build_filename(folder, MARK, NULL);
    if (!g_file_test(store, G_FILE_TEST_EXISTS)) return;
    int descriptor = open(mark, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) close(descriptor);
}

void outdated_clear(const char *folder) {
    g_autofree char *mark = g_build_filename(folder, MARK, NULL);
    unlink(mark);
}

void outdated_warn(const char *store, struct profile *profile) {
    g_autofree char *name = g_path_get_basename(store);
    g_autofree char *folder = g_path_get_dirname(store);
    g_autofree char *mark = g_build_filename(folder, MARK, NULL);
    if (!g_str_equal(name, STORE_FILE_NAME) || !g_file_test(mark, G_FILE_TEST_EXISTS)) return;
    profile_warn(profile, WARNING_OUTDATED,
                 "This is an earlier run's profile, which the latest run into %s has not replaced. "
                 "To use it even so, delete %s.",
                 folder, mark);
}
