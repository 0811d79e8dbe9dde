// Gathers the records of a launch that wrote no profile, and holds them against its board.
#include "report/launch/remains.h"

#include <stdlib.h>

#include "report/launch/workspace.h"
#include "report/record/record_file.h"

bool remains_are_in(const char *folder) {
    g_autofree char *real_path = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(real_path ? real_path : folder);
    g_autofree char *mark = g_build_filename(folder, IN_USE_MARK, NULL);
    g_autofree char *link = g_build_filename(folder, SHARED_LINK, NULL);
    return g_str_has_prefix(name, RECORD_FOLDER_PREFIX) &&
           (g_file_test(mark, G_FILE_TEST_EXISTS) || g_file_test(link, G_FILE_TEST_IS_SYMLINK));
}

// NULL when it is gone, or on another host.
static char *find_shared_folder(const char *folder) {
    g_autofree char *link = g_build_filename(folder, SHARED_LINK, NULL);
    g_autoptr(GDir) entries = g_dir_open(link, 0, NULL);
    const char *name = entries ? g_dir_read_name(entries) : NULL;
    return name ? g_build_filename(link, name, NULL) : NULL;
}

// A blank one was moved, or its process made no call. The board tells of any other.
static void add_records(const char *folder, GPtrArray *records) {
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, RECORD_SUFFIX) && !record_is_blank(path)) {
            g_ptr_array_add(records, g_steal_pointer(&path));
        }
    }
}

// Only its part before the requests. NULL if there is none.
static struct board *copy_board(const char *shared) {
    if (!shared) return NULL;
    g_autofree char *path = g_build_filename(shared, BOARD_FILE_NAME, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size < offsetof(struct board, requests))
        return NULL;
    return (struct board *)g_steal_pointer(&bytes);
}

static char *describe_loss(const char *folder, const struct board *board, guint found) {
    if (!board) {
        struct workspace_owner owner = {0};
        workspace_find_owner(folder, &owner);
        return g_strdup_printf(
            "A run on %s did not finish, and what it kept in /dev/shm is not here, so some of its "
            "processes may be missing.",
            *owner.host ? owner.host : "some host");
    }
    if (board->unrecorded_processes) {
        return g_strdup_printf(
            "The calls of %u process(es) are lost, for want of a record file: %s.",
            board->unrecorded_processes, g_strerror(board->unrecorded_error));
    }
    if (board->records <= found) return NULL;
    return g_strdup_printf("The calls of %u process(es) are lost, as their records are gone.",
                           board->records - found);
}

static int compare_paths(const void *left, const void *right) {
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *remains_list(const char *folder, char **loss) {
    g_autofree char *shared = find_shared_folder(folder);
    // First, so that a process that starts meanwhile is not missed.
    g_autofree struct board *board = copy_board(shared);
    GPtrArray *records = g_ptr_array_new_with_free_func(g_free);
    add_records(folder, records);
    add_records(shared, records);
    g_ptr_array_sort(records, compare_paths);
    *loss = describe_loss(folder, board, records->len);
    return records;
}
