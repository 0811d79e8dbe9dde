// Finds the profiles and records that PATHs stand for, and merges them.
#include "report/commands/inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "report/commands/message.h"
#include "report/commands/unfinished.h"
#include "report/model/error.h"
#include "report/model/merge.h"
#include "report/model/store.h"
#include "report/record/reader.h"

// Merged profiles share this many call paths, so that memory does not grow with their number.
enum { MERGED_PATH_BUDGET = 1 << 19 };

// A profile.db, or records that are read together.
struct input {
    char *store;
    GPtrArray *records;  // char *
    char *unfinished;    // the bare preload's folder that holds the records, or NULL
};

static void input_clear(void *element) {
    struct input *input = element;
    g_free(input->store);
    g_clear_pointer(&input->records, g_ptr_array_unref);
    g_free(input->unfinished);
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

static bool is_unfinished(const char *folder, const GPtrArray *entries) {
    for (guint i = 0; i < entries->len; i++) {
        if (!g_str_has_suffix(entries->pdata[i], RECORD_SUFFIX)) return false;
    }
    g_autofree char *real_path = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(real_path ? real_path : folder);
    return entries->len > 0 && g_str_has_prefix(name, "callprof-");
}

// Adds the folder's own profile, or else its loose profiles and records. Its subfolders go to
// `subfolders`, unless that is NULL.
static bool scan_folder(GArray *inputs, const char *folder, GPtrArray *subfolders, GError **error) {
    g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
    struct stat status;
    if (lstat(store, &status) == 0) {
        add_file(inputs, store);
        return true;
    }
    g_autoptr(GPtrArray) entries = folder_list(folder, "", error);
    if (!entries) return false;
    if (is_unfinished(folder, entries)) {
        struct input input = {.records = g_steal_pointer(&entries), .unfinished = g_strdup(folder)};
        g_array_append_val(inputs, input);
        return true;
    }
    for (guint i = 0; i < entries->len; i++) {
        const char *path = entries->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (subfolders) g_ptr_array_add(subfolders, g_strdup(path));
        } else if (g_str_has_suffix(path, RECORD_SUFFIX) ||
                   (subfolders && g_str_has_suffix(path, ".db"))) {
            add_file(inputs, path);
        }
    }
    return true;
}

static bool add_path(GArray *inputs, const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISDIR(status.st_mode)) {
        add_file(inputs, path);
        return true;
    }
    guint before = inputs->len;
    g_autoptr(GPtrArray) subfolders = g_ptr_array_new_with_free_func(g_free);
    if (!scan_folder(inputs, path, subfolders, error)) return false;
    for (guint i = 0; i < subfolders->len; i++) {
        if (!scan_folder(inputs, subfolders->pdata[i], NULL, error)) return false;
    }
    return inputs->len > before ||
           fail(error, "%s holds no profile: no %s, record or profile folder is in it", path,
                STORE_FILE_NAME);
}

static bool any_is_live(const GPtrArray *records) {
    for (guint i = 0; i < records->len; i++) {
        if (record_is_live(records->pdata[i])) return true;
    }
    return false;
}

static struct profile *read_records(const struct input *input, struct symbolizer *symbolizer,
                                    bool decimal_comma, GError **error) {
    // Asked first: a process that ends during the reading has calls that the reading missed.
    bool finish = input->unfinished && !any_is_live(input->records);
    struct profile *profile = unfinished_read(input->records, symbolizer, error);
    if (!profile || !finish) return profile;
    g_autoptr(GError) problem = NULL;
    if (unfinished_finish(input->unfinished, input->records, profile, decimal_comma, &problem)) {
        message("finished the profile in %s", input->unfinished);
    } else {
        message("warning: %s stays unfinished: %s", input->unfinished, problem->message);
    }
    return profile;
}

static uint32_t path_limit(struct input_options options, guint input_count) {
    if (!options.with_paths) return 0;
    return input_count == 1 ? ALL_PATHS : MAX(MERGED_PATH_BUDGET / input_count, 1);
}

static struct profile *read_store(const char *path, struct input_options options, guint input_count,
                                  GError **error) {
    uint32_t limit = path_limit(options, input_count);
    // Merging numbers the repeats of a name, so a section can have another name in its own file.
    bool renamed = options.section && input_count > 1;
    if (!options.one_section || renamed) return store_read(path, limit, error);
    return store_read_section(path, limit, options.section, error);
}

struct profile *inputs_load(const char *const *paths, struct input_options options,
                            GError **error) {
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(struct input));
    g_array_set_clear_func(inputs, input_clear);
    for (; *paths; paths++) {
        if (!add_path(inputs, *paths, error)) return NULL;
    }
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    g_autoptr(Profile) sum = NULL;
    for (guint i = 0; i < inputs->len; i++) {
        const struct input *input = &g_array_index(inputs, struct input, i);
        g_autoptr(Profile) part =
            input->store ? read_store(input->store, options, inputs->len, error)
                         : read_records(input, symbolizer, options.decimal_comma, error);
        if (!part) return NULL;
        if (sum) {
            profile_merge(sum, part);
        } else {
            sum = g_steal_pointer(&part);
        }
    }
    return g_steal_pointer(&sum);
}
