// Writes a profile folder. Its files are first written whole in a hidden folder, then renamed.
// profile.db lists the files that belong to it, and only those are ever replaced or removed.
#include "report/folder/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/base/free_name.h"
#include "report/base/output_file.h"
#include "report/base/staging.h"
#include "report/exports/exports.h"
#include "report/folder/outdated.h"
#include "report/folder/overlap.h"
#include "report/folder/section_files.h"
#include "report/formats/by_line.h"
#include "report/formats/format.h"
#include "report/formats/slowest.h"
#include "report/model/doubts.h"
#include "report/model/merge.h"
#include "report/store/store.h"

// On NFS only the lock of a file, not of a folder, is seen by other hosts.
#define LOCK_NAME ".callprof-lock"

// The files beside profile.db, as parallel arrays, since the store takes the names as a list.
struct plan {
    GPtrArray *names;  // char *, with a NULL after the last
    GArray *contents;  // struct content
};

struct content {
    report_writer *write;
    struct view view;
};

static void plan_add(struct plan *plan, const char *name, report_writer *write, struct view view) {
    struct content content = {write, view};
    g_ptr_array_add(plan->names, g_strdup(name));
    g_array_append_val(plan->contents, content);
}

// The tables that every profile has.
static struct plan plan_new(void) {
    struct plan plan = {
        .names = g_ptr_array_new_null_terminated(0, g_free, TRUE),
        .contents = g_array_new(FALSE, FALSE, sizeof(struct content)),
    };
    struct view whole = {0};
    struct view each_thread = {.scope.kind = SCOPE_THREAD, .each = true};
    plan_add(&plan, "profile.csv", csv_write, whole);
    plan_add(&plan, "threads.csv", csv_write, each_thread);
    plan_add(&plan, "callers.csv", csv_write_callers, whole);
    return plan;
}

// One replacement of the profile in a folder.
struct update {
    const char *folder;
    struct plan plan;
    int descriptor;       // of the folder
    int lock;             // -1 without one
    GHashTable *earlier;  // the names that the earlier profile.db lists
    char *staging;        // the hidden folder; NULL until it exists
};

static struct update update_new(const char *folder) {
    return (struct update){
        .folder = folder,
        .plan = plan_new(),
        .descriptor = -1,
        .lock = -1,
        .earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
}

static void update_clear(struct update *update) {
    if (update->staging) staging_remove_folder(update->staging);
    if (update->lock >= 0) {
        unlinkat(update->descriptor, LOCK_NAME, 0);
        close(update->lock);
    }
    if (update->descriptor >= 0) close(update->descriptor);
    g_free(update->staging);
    g_hash_table_unref(update->earlier);
    g_ptr_array_unref(update->plan.names);
    g_array_unref(update->plan.contents);
}

typedef struct update Update;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Update, update_clear)

static bool fail_in_folder(const struct update *update, GError **error) {
    return fail(error, "cannot write a profile in %s: %s", update->folder, g_strerror(errno));
}

// The type of the entry itself, not of what it links to; 0 when there is none.
static mode_t entry_type(const struct update *update, const char *name) {
    struct stat status;
    if (fstatat(update->descriptor, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return 0;
    return status.st_mode & S_IFMT;
}

static bool fail_foreign(const struct update *update, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(update->folder, name, NULL);
    return fail(error,
                "will not replace %s, which is not part of a callprof profile; move it away or "
                "choose another folder",
                path);
}

static bool read_earlier_names(struct update *update, GError **error) {
    mode_t type = entry_type(update, STORE_FILE_NAME);
    if (type == 0) return true;
    if (type != S_IFREG) return fail_foreign(update, STORE_FILE_NAME, error);
    g_autofree char *path = g_build_filename(update->folder, STORE_FILE_NAME, NULL);
    g_autoptr(GError) cause = NULL;
    g_auto(GStrv) names = store_read_files(path, &cause);
    if (!names) {
        return fail(error, "will not replace the profile in %s, as %s", update->folder,
                    cause->message);
    }
    for (char **name = names; *name; name++) g_hash_table_add(update->earlier, g_strdup(*name));
    return true;
}

static bool is_ours(const struct update *update, const char *name) {
    return g_hash_table_contains(update->earlier, name) && entry_type(update, name) == S_IFREG;
}

static bool is_foreign(const char *name, const void *update) {
    return entry_type(update, name) != 0 && !is_ours(update, name);
}

static bool check_planned_names(const struct update *update, GError **error) {
    for (guint i = 0; i < update->plan.names->len; i++) {
        const char *name = update->plan.names->pdata[i];
        if (is_foreign(name, update)) return fail_foreign(update, name, error);
    }
    return true;
}

static bool begin_update(struct update *update, GError **error) {
    if (g_mkdir_with_parents(update->folder, 0777) != 0) return fail_in_folder(update, error);
    update->descriptor = open(update->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (update->descriptor < 0) return fail_in_folder(update, error);
    // Writers take turns. A file system without locks is no reason to lose a profile.
    g_autofree char *lock = g_build_filename(update->folder, LOCK_NAME, NULL);
    update->lock = staging_lock(lock);
    if (update->lock >= 0) staging_sweep(update->folder);
    if (!read_earlier_names(update, error) || !check_planned_names(update, error)) return false;
    g_autofree char *staging = g_build_filename(update->folder, STAGING_PATTERN, NULL);
    if (!g_mkdtemp(staging)) return fail_in_folder(update, error);
    update->staging = g_steal_pointer(&staging);
    return true;
}

// These names are known only once the program has run, too late to ask that a file be moved away.
// So they give way to whatever is there. The result is that of section_files_choose.
static GStrv plan_sections(struct update *update, const struct profile *profile, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(update->folder, 0, error);
    if (!entries) return NULL;
    g_autoptr(GPtrArray) foreign = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (!is_ours(update, name)) g_ptr_array_add(foreign, g_strdup(name));
    }
    GStrv files = section_files_choose(profile, foreign);
    guint count = profile->sections->len;
    for (guint i = 0; i < count; i++) {
        plan_add(&update->plan, files[i], csv_write, (struct view){.scope = {SCOPE_SECTION, i}});
    }
    if (count > 0) plan_add(&update->plan, files[count], section_list_write, (struct view){0});
    return files;
}

// This name gives way too.
static void plan_extra(struct update *update, const char *stem, const char *suffix,
                       report_writer *write) {
    g_autofree char *name = free_name(stem, '-', suffix, is_foreign, update);
    plan_add(&update->plan, name, write, (struct view){0});
}

// Writes the planned file `name` with `write`, or the store if `write` is NULL.
static bool stage(const struct update *update, const char *name, report_writer *write,
                  const struct report *report, GError **error) {
    g_autofree char *path = g_build_filename(update->staging, name, NULL);
    g_autofree char *final_path = g_build_filename(update->folder, name, NULL);
    FILE *out = fopen(path, "wxe");
    if (!out) return fail_to_write(error, final_path);
    char buffer[1 << 16];  // most tables then take one system call
    setvbuf(out, buffer, _IOFBF, sizeof buffer);
    const char *const *names = (const char *const *)update->plan.names->pdata;
    bool made = write ? write(out, report, error) : store_write(out, report->profile, names, error);
    return stream_finish(out, final_path, made ? error : NULL) && made;
}

static bool publish(const struct update *update, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(update->staging, name, NULL);
    return renameat(AT_FDCWD, path, update->descriptor, name) == 0 || fail_in_folder(update, error);
}

static bool remove_leftovers(struct update *update, GError **error) {
    g_hash_table_remove(update->earlier, STORE_FILE_NAME);
    for (guint i = 0; i < update->plan.names->len; i++) {
        // ext4 writes a file out at once when it is renamed over another. For thousands of section
        // tables that takes longer than making them, so their earlier versions are removed first.
        const struct content *content = &g_array_index(update->plan.contents, struct content, i);
        if (content->view.scope.kind == SCOPE_SECTION) continue;
        g_hash_table_remove(update->earlier, update->plan.names->pdata[i]);
    }
    GHashTableIter leftovers;
    g_hash_table_iter_init(&leftovers, update->earlier);
    for (void *name; g_hash_table_iter_next(&leftovers, &name, NULL);) {
        if (entry_type(update, name) == S_IFREG && unlinkat(update->descriptor, name, 0) != 0) {
            return fail_in_folder(update, error);
        }
    }
    return true;
}

// In this order, wherever it is cut short, the profile.db in place lists every file of ours.
static bool commit_update(struct update *update, GError **error) {
    if (!remove_leftovers(update, error) || !publish(update, STORE_FILE_NAME, error)) return false;
    outdated_clear(update->folder);
    for (guint i = 0; i < update->plan.names->len; i++) {
        if (!publish(update, update->plan.names->pdata[i], error)) return false;
    }
    return true;
}

bool folder_prepare(const char *folder, GError **error) {
    g_auto(Update) update = update_new(folder);
    return begin_update(&update, error);
}

static bool finish_update(struct update *update, const struct profile *profile, bool decimal_comma,
                          GError **error) {
    g_auto(GStrv) section_files = plan_sections(update, profile, error);
    if (profile->timers->len > 0) plan_extra(update, "timers", ".json", timers_write_json);
    if (profile->lines->len > 0 || run_is_fast(&profile->run)) {
        plan_extra(update, "lines", ".csv", by_line_write_csv);
    }
    if (profile_has_lengths(profile)) plan_extra(update, "slowest", ".csv", slowest_write_csv);
    struct report report = {
        .profile = profile, .decimal_comma = decimal_comma, .section_files = section_files};
    if (!section_files || !stage(update, STORE_FILE_NAME, NULL, &report, error)) return false;
    for (guint i = 0; i < update->plan.names->len; i++) {
        const struct content *content = &g_array_index(update->plan.contents, struct content, i);
        report.view = content->view;
        if (!stage(update, update->plan.names->pdata[i], content->write, &report, error)) {
            return false;
        }
    }
    return commit_update(update, error);
}

bool folder_write(const struct profile *profile, const char *folder, bool decimal_comma,
                  GError **error) {
    g_auto(Update) update = update_new(folder);
    return begin_update(&update, error) && finish_update(&update, profile, decimal_comma, error);
}

bool folder_write_with_pstats(const struct profile *profile, const char *folder, bool decimal_comma,
                              GError **error) {
    g_auto(Update) update = update_new(folder);
    if (!begin_update(&update, error)) return false;
    plan_extra(&update, "profile", ".prof", pstats_write);
    return finish_update(&update, profile, decimal_comma, error);
}

static struct profile *add_to_stored(struct profile *profile, const char *folder, GError **error) {
    g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
    struct profile *sum = store_read(store, ALL_PATHS, error);
    if (!sum) return NULL;
    profile_warn(profile, WARNING_SHARED_FOLDER,
                 "Several runs used this folder at the same time, so its files hold their sum; "
                 "give each its own -o to keep them apart.");
    profile_merge(sum, profile);
    return sum;
}

bool folder_write_run(struct profile *profile, const char *folder, const char *records_folder,
                      bool decimal_comma, GError **error) {
    g_auto(Update) update = update_new(folder);
    if (!begin_update(&update, error)) return false;
    g_autoptr(Profile) sum = NULL;
    if (entry_type(&update, STORE_FILE_NAME) && overlap_has_written(folder, records_folder)) {
        sum = add_to_stored(profile, folder, error);
        if (!sum) return false;
    }
    if (!finish_update(&update, sum ? sum : profile, decimal_comma, error)) return false;
    overlap_tell_others(folder, records_folder);
    return true;
}

char *folder_section_list(const char *folder) {
    g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
    g_auto(GStrv) names = store_read_files(store, NULL);
    for (char **name = names; name && *name; name++) {
        if (g_str_has_prefix(*name, SECTION_LIST_STEM))
            return g_build_filename(folder, *name, NULL);
    }
    return NULL;
}
