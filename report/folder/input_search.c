// Finds the profiles and records that PATHs stand for.
#include "report/folder/input_search.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "report/base/error.h"
#include "report/folder/listing.h"
#include "report/folder/staleness.h"
#include "report/launch/remains.h"
#include "report/launch/workspace.h"
#include "report/record/record_file.h"
#include "report/store/store.h"

static void input_clear(void *element) {
    struct input *input = element;
    g_free(input->store);
    g_clear_pointer(&input->records, g_ptr_array_unref);
    g_free(input->unfinished);
    g_free(input->loss);
}

static void add_file(GArray *inputs, const char *path) {
    struct input input = {0};
    if (g_str_has_suffix(path, RECORD_SUFFIX)) {
        input.records = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(input.records, g_strdup(path));
    } else {
        input.store = g_strdup(path);
    }
    g_array_append_val(inputs, input);
}

static void add_remains(GArray *inputs, const char *folder) {
    struct input input = {0};
    input.records = remains_list(folder, &input.loss);
    if (input.records->len > 0 || input.loss) {
        g_array_append_val(inputs, input);
    } else {
        input_clear(&input);
    }
}

static bool is_unfinished(const char *folder, const GPtrArray *entries) {
    for (guint i = 0; i < entries->len; i++) {
        if (!g_str_has_suffix(entries->pdata[i], RECORD_SUFFIX)) return false;
    }
    g_autofree char *real_path = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(real_path ? real_path : folder);
    return entries->len > 0 && g_str_has_prefix(name, "callprof-");
}

static bool is_records_folder(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    return g_str_has_prefix(name, RECORD_FOLDER_PREFIX);
}

// Adds the folder's own profile, or the records that would make it. False if it has neither.
static bool add_own(GArray *inputs, const char *folder, GPtrArray *entries) {
    g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
    struct stat status;
    if (lstat(store, &status) == 0) {
        add_file(inputs, store);
    } else if (remains_are_in(folder)) {
        add_remains(inputs, folder);
    } else if (entries && is_unfinished(folder, entries)) {
        struct input input = {.records = g_ptr_array_ref(entries), .unfinished = g_strdup(folder)};
        g_array_append_val(inputs, input);
    } else {
        return false;
    }
    return true;
}

static void add_ranks(GArray *inputs, const char *shared, struct job_contents job) {
    g_autofree char *missing = staleness_missing_ranks(shared, job);
    guint first = inputs->len;
    for (guint i = 0; i < job.current->len; i++) {
        const char *folder = job.current->pdata[i];
        if (is_records_folder(folder)) {
            g_autoptr(GPtrArray) entries = folder_list(folder, "", NULL);
            add_own(inputs, folder, entries);
        } else {
            g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
            add_file(inputs, store);
        }
    }
    if (!missing || inputs->len == first) return;
    char **loss = &g_array_index(inputs, struct input, first).loss;
    g_autofree char *own = *loss;
    *loss = g_strjoin(" ", missing, own, NULL);
}

// The search through one PATH.
struct search {
    GArray *inputs;        // struct input
    GPtrArray *folders;    // char *: those found inside the PATH, which are scanned in their turn
    GPtrArray *warnings;   // char *
    bool has_told_of_run;  // a job has one on every rank, and one message is enough
};

// Adds the folder's latest job, or its own profile, or else its loose profiles and records. Only
// the PATH itself, `is_top`, has all its subfolders searched.
static bool scan_folder(struct search *search, const char *folder, bool is_top, GError **error) {
    GArray *inputs = search->inputs;
    g_autoptr(GPtrArray) entries = folder_list(folder, "", error);
    if (!entries) return false;
    g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
    struct stat status;
    bool has_store = lstat(store, &status) == 0;
    struct job_contents job = job_read(folder, entries);
    g_autoptr(GPtrArray) ranks = job.current;
    if (!search->has_told_of_run) {
        search->has_told_of_run =
            staleness_tell_of_run(search->warnings, folder, entries, job, has_store || ranks);
    }
    // A job that has left nothing so far does not hide a profile.
    if (ranks && (ranks->len > 0 || !has_store)) {
        staleness_tell_of_job(search->warnings, folder, job, has_store);
        add_ranks(inputs, folder, job);
        return true;
    }
    if (add_own(inputs, folder, entries)) return true;
    for (guint i = 0; i < entries->len; i++) {
        const char *path = entries->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (is_top) g_ptr_array_add(search->folders, g_strdup(path));
        } else if (g_str_has_suffix(path, RECORD_SUFFIX) ||
                   (is_top && g_str_has_suffix(path, ".db"))) {
            add_file(inputs, path);
        }
    }
    return true;
}

static bool add_path(GArray *inputs, const char *path, GPtrArray *warnings, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISDIR(status.st_mode)) {
        add_file(inputs, path);
        return true;
    }
    guint before = inputs->len;
    g_autoptr(GPtrArray) subfolders = g_ptr_array_new_with_free_func(g_free);
    struct search search = {.inputs = inputs, .folders = subfolders, .warnings = warnings};
    if (!scan_folder(&search, path, true, error)) return false;
    for (guint i = 0; i < subfolders->len; i++) {
        if (!scan_folder(&search, subfolders->pdata[i], false, error)) return false;
    }
    return inputs->len > before ||
           fail(error, "%s holds no profile: no %s, record or profile folder is in it", path,
                STORE_FILE_NAME);
}

GArray *input_search(const char *const *paths, GPtrArray *warnings, GError **error) {
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(struct input));
    g_array_set_clear_func(inputs, input_clear);
    for (; *paths; paths++) {
        if (!add_path(inputs, *paths, warnings, error)) return NULL;
    }
    return g_steal_pointer(&inputs);
}
