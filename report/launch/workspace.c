// Makes and removes a launch's temporary places.
#include "report/launch/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/launch/grower.h"
#include "report/record/record_file.h"

// Added to the mark by another launch.
#define OVERTAKEN_LINE "\novertaken"

// Records are moved out of shared memory once more than one part in this many is in use.
enum { CROWDED_SHARE = 10 };

static char *find_library(GError **error) {
    static const char *const places[] = {"libcallprof.so", "../lib/libcallprof.so"};
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self) return NULL;
    g_autofree char *folder = g_path_get_dirname(self);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_canonicalize_filename(places[i], folder);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return g_steal_pointer(&path);
    }
    fail(error, "libcallprof.so is in neither %s nor %s/../lib", folder, folder);
    return NULL;
}

static bool fail_to_make(const char *path, GError **error) {
    return fail(error, "cannot create %s: %s", path, g_strerror(errno));
}

static char *make_folder_in(const char *parent, const char *pattern, mode_t mode, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(parent, NULL);
    g_autofree char *path = g_build_filename(absolute, pattern, NULL);
    if (g_mkdtemp(path) && chmod(path, mode) == 0) return g_steal_pointer(&path);
    fail_to_make(path, error);
    return NULL;
}

// Root's descendants may become other users. They can then add files to the inner folder, whose
// name nobody else can find out, but not list it or touch each other's.
static bool make_shared_folder(struct workspace *workspace, GError **error) {
    bool for_all = geteuid() == 0;
    const char *parent = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : g_get_tmp_dir();
    workspace->shared_root =
        make_folder_in(parent, "callprof-XXXXXX", for_all ? 0711 : 0700, error);
    if (!workspace->shared_root) return false;
    g_autofree char *secret = g_uuid_string_random();
    g_autofree char *pattern = g_strconcat(secret, "XXXXXX", NULL);
    workspace->record_folders[1] =
        make_folder_in(workspace->shared_root, pattern, for_all ? 01733 : 0700, error);
    return workspace->record_folders[1] != NULL;
}

static bool make_board(struct workspace *workspace, GError **error) {
    workspace->board_path = g_build_filename(workspace->record_folders[1], BOARD_FILE_NAME, NULL);
    int descriptor = open(workspace->board_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0) return fail_to_make(workspace->board_path, error);
    fchmod(descriptor, 0666);
    // Allocated now, as a page that turned out to have no room would raise SIGBUS in the program.
    errno = posix_fallocate(descriptor, 0, (off_t)workspace->board_size);
    void *mapping = errno ? MAP_FAILED
                          : mmap(NULL, workspace->board_size, PROT_READ | PROT_WRITE, MAP_SHARED,
                                 descriptor, 0);
    close(descriptor);
    if (mapping == MAP_FAILED) return fail_to_make(workspace->board_path, error);
    workspace->board = mapping;
    workspace->board->version = RECORD_VERSION;
    return true;
}

static bool make_record_folder(struct workspace *workspace, const char *folder, GError **error) {
    workspace->record_folders[0] =
        make_folder_in(folder, RECORD_FOLDER_PREFIX "XXXXXX", 0700, error);
    if (!workspace->record_folders[0]) return false;
    g_autofree char *mark = g_build_filename(workspace->record_folders[0], IN_USE_MARK, NULL);
    workspace->mark = open(mark, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (workspace->mark < 0) return fail_to_make(mark, error);
    // These serve only a message, so a full disk or one without locks does not stop the run.
    fcntl(workspace->mark, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK});
    dprintf(workspace->mark, "%d %s", getpid(), g_get_host_name());
    // Now, while the disk has room. It leads to the outer folder, whose path needs no block.
    g_autofree char *link = g_build_filename(workspace->record_folders[0], SHARED_LINK, NULL);
    workspace->has_link = symlink(workspace->shared_root, link) == 0;
    struct statfs disk;
    workspace->uses_lifelines =
        fstatfs(workspace->mark, &disk) == 0 && record_needs_lifeline(&disk);
    return true;
}

// The loader splits LD_PRELOAD at spaces and colons, expands $, and has no way to quote them.
static bool choose_library_path(struct workspace *workspace, GError **error) {
    g_autofree char *library = find_library(error);
    if (!library) return false;
    if (!strpbrk(library, " :$")) {
        workspace->library = g_steal_pointer(&library);
        return true;
    }
    workspace->library = g_build_filename(workspace->record_folders[1], "libcallprof.so", NULL);
    return symlink(library, workspace->library) == 0 || fail_to_make(workspace->library, error);
}

struct workspace *workspace_new(const char *folder, size_t board_size, GError **error) {
    struct workspace *workspace = g_new0(struct workspace, 1);
    workspace->board_size = board_size;
    workspace->mark = -1;
    if (make_shared_folder(workspace, error) && make_board(workspace, error) &&
        choose_library_path(workspace, error) && make_record_folder(workspace, folder, error)) {
        workspace->grower = grower_start(workspace->board, workspace->record_folders);
        return workspace;
    }
    workspace_free(workspace);
    return NULL;
}

static void list_entries(const char *folder, GPtrArray *paths) {
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    }
}

static GPtrArray *list_all(const struct workspace *workspace) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    list_entries(workspace->record_folders[0], paths);
    list_entries(workspace->record_folders[1], paths);
    return paths;
}

GPtrArray *workspace_records(const struct workspace *workspace) {
    GPtrArray *paths = list_all(workspace);
    for (guint i = paths->len; i-- > 0;) {
        const char *path = paths->pdata[i];
        if (!g_str_has_suffix(path, RECORD_SUFFIX) || record_is_blank(path)) {
            g_ptr_array_remove_index_fast(paths, i);
        }
    }
    return paths;
}

static bool is_crowding(const struct workspace *workspace, const char *path) {
    struct statfs disk;
    return g_str_has_prefix(path, workspace->record_folders[1]) && statfs(path, &disk) == 0 &&
           disk.f_blocks - disk.f_bavail > disk.f_blocks / CROWDED_SHARE;
}

static bool copy_record(int source, const char *copy) {
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", source);
    g_autoptr(RecordFile) file = record_file_open(handle, false, NULL);
    return file && g_file_set_contents_full(copy, (const char *)file->header,
                                            (gssize)MIN(file->header->used_size, file->file_size),
                                            G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

// The original is left blank, so that no other process gets its name. That comes before the copy
// counts as a record: a kill in between then loses the calls, with a warning, and never doubles
// them.
char *workspace_make_room(struct workspace *workspace, const char *path) {
    int source = is_crowding(workspace, path) ? open(path, O_RDWR | O_NOFOLLOW | O_CLOEXEC) : -1;
    if (source < 0) return g_strdup(path);
    g_autofree char *copy =
        g_strdup_printf("%s/moved-%u", workspace->record_folders[0], ++workspace->moved);
    g_autofree char *record = g_strconcat(copy, RECORD_SUFFIX, NULL);
    bool moved =
        copy_record(source, copy) &&
        fallocate(source, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, RECORD_SIZE_LIMIT) == 0 &&
        rename(copy, record) == 0;
    close(source);
    if (!moved) unlink(copy);
    return g_strdup(moved ? record : path);
}

const char *workspace_keep(struct workspace *workspace) {
    g_autoptr(GPtrArray) records = workspace_records(workspace);
    guint beside_profile = 0;
    for (guint i = 0; i < records->len; i++) {
        beside_profile += g_str_has_prefix(records->pdata[i], workspace->record_folders[0]);
    }
    // Shared memory has the other records, and the board that tells of those that are lost.
    const struct board *board = workspace->board;
    workspace->kept = true;
    workspace->kept_shared =
        board->unrecorded_processes || MAX(board->records, records->len) > beside_profile;
    return workspace->record_folders[!workspace->has_link && !beside_profile];
}

bool workspace_find_owner(const char *path, struct workspace_owner *owner) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *mark = g_build_filename(path, IN_USE_MARK, NULL);
    g_autofree char *text = NULL;
    if (!g_str_has_prefix(name, RECORD_FOLDER_PREFIX) ||
        !g_file_get_contents(mark, &text, NULL, NULL))
        return false;
    char *host = NULL;
    owner->overtaken = strstr(text, OVERTAKEN_LINE) != NULL;
    text[strcspn(text, "\n")] = '\0';
    owner->running = record_is_live(mark);
    owner->pid = (int)g_ascii_strtoll(text, &host, 10);
    g_strlcpy(owner->host, g_strchug(host), sizeof owner->host);
    return true;
}

void workspace_overtake(const char *path) {
    struct workspace_owner owner;
    if (!workspace_find_owner(path, &owner) || owner.overtaken) return;
    g_autofree char *mark = g_build_filename(path, IN_USE_MARK, NULL);
    int descriptor = open(mark, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0) return;
    dprintf(descriptor, OVERTAKEN_LINE);
    close(descriptor);
}

static bool is_kept(const struct workspace *workspace, const char *path) {
    if (g_str_has_suffix(path, RECORD_SUFFIX)) return workspace->kept && !record_is_blank(path);
    // Where links cannot be made, the mark at least tells a reader that this is not all.
    if (g_str_has_suffix(path, "/" IN_USE_MARK))
        return workspace->kept_shared && !workspace->has_link;
    return workspace->kept_shared &&
           (g_str_has_suffix(path, "/" SHARED_LINK) || g_str_has_suffix(path, "/" BOARD_FILE_NAME));
}

void workspace_free(struct workspace *workspace) {
    g_clear_pointer(&workspace->grower, grower_stop);
    if (workspace->mark >= 0) close(workspace->mark);
    g_autoptr(GPtrArray) paths = list_all(workspace);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!is_kept(workspace, path)) unlink(path);
    }
    char *folders[] = {workspace->record_folders[0], workspace->record_folders[1],
                       workspace->shared_root};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (folders[i]) rmdir(folders[i]);
        g_free(folders[i]);
    }
    if (workspace->board) munmap(workspace->board, workspace->board_size);
    g_free(workspace->board_path);
    g_free(workspace->library);
    g_free(workspace);
}
