// Tells a rank's place in its job from the environment, and one job's folders from another's.
#include "report/folder/job.h"

#include <unistd.h>

#include "preload/shared/record_layout.h"
#include "report/folder/listing.h"
#include "report/launch/workspace.h"

#define RANK_PREFIX "rank-"
#define SHARED_STAMP ".callprof-job"
#define RANK_STAMP ".callprof-rank"
#define START_STAMP ".callprof-started"
// In a folder of records that was there before its rank's latest start.
#define EARLIER_STAMP ".callprof-earlier"

static bool read_number(const char *text, uint32_t *number) {
    guint64 value = 0;
    bool valid = text && g_ascii_string_to_unsigned(text, 10, 0, INT32_MAX, &value, NULL);
    if (valid) *number = (uint32_t)value;
    return valid;
}

// Each rank variable goes with its own launcher's size, since mpirun may itself run under Slurm.
static uint32_t job_size(const char *rank_variable) {
    static const struct {
        const char *rank, *size;
        uint32_t otherwise;
    } launchers[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", 0},
        {"PMI_RANK", "PMI_SIZE", 0},
        {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", 0},
        // A batch script has a rank and SLURM_NTASKS too, but it is no step, and runs only once.
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", 1},
    };
    // Another launcher than srun uses PMIx too, and states no size.
    const char *space = g_getenv("PMIX_NAMESPACE");
    if (g_str_equal(rank_variable, "PMIX_RANK") && space && !g_str_has_prefix(space, "slurm"))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++) {
        if (!g_str_equal(launchers[i].rank, rank_variable)) continue;
        uint32_t size = launchers[i].otherwise;
        read_number(g_getenv(launchers[i].size), &size);
        return size;
    }
    return 0;
}

// After `srun --pty bash`, the shell is task 0 and leads the terminal's session. A command that is
// typed into it gets a process group of its own, and runs once, whatever the step's size.
static bool is_typed_into_task(const char *rank_variable) {
    uint32_t task = 0;
    bool is_slurms = g_str_equal(rank_variable, "SLURM_PROCID") ||
                     (g_str_equal(rank_variable, "PMIX_RANK") && job_size(rank_variable) > 0);
    return is_slurms && g_getenv("SLURM_PTY_PORT") &&
           read_number(g_getenv("SLURM_TASK_PID"), &task) && getsid(0) == (pid_t)task &&
           getpgrp() != (pid_t)task;
}

struct job job_from_environment(void) {
    static const char *const variables[] = {RANK_VARIABLES};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        uint32_t rank = 0;
        if (!read_number(g_getenv(variables[i]), &rank)) continue;
        uint32_t size = job_size(variables[i]);
        if (rank == 0 && (size == 1 || is_typed_into_task(variables[i]))) break;
        return (struct job){(int32_t)rank, size > rank ? size : 0};
    }
    return (struct job){.rank = NO_RANK};
}

char *job_rank_folder(struct job job, const char *shared) {
    g_autofree char *name = g_strdup_printf(RANK_PREFIX "%d", job.rank);
    return g_build_filename(shared, name, NULL);
}

// The size, then whatever names the job: the same on all its ranks.
static char *stamp_text(struct job job) {
    static const char *const names[] = {"PMIX_NAMESPACE", "SLURM_JOB_ID"};
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u ranks\n", job.size);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *value = g_getenv(names[i]);
        if (value) g_string_append_printf(text, "%s=%s\n", names[i], value);
    }
    // Under mpirun, only the ranks on other hosts than its own are in a step.
    const char *step = g_getenv("SLURM_STEP_ID");
    if (step && !g_getenv("PMIX_NAMESPACE"))
        g_string_append_printf(text, "SLURM_STEP_ID=%s\n", step);
    return g_string_free(text, FALSE);
}

static bool write_stamp(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents(path, text, -1, error);
}

static char *read_stamp(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static bool has_stamp(const char *folder, const char *name, const char *text) {
    g_autofree char *present = read_stamp(folder, name);
    return g_strcmp0(present, text) == 0;
}

static void remove_stamp(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    unlink(path);
}

// A rank's stamp is the job's, and then a line for each folder of records that is in its profile.
// Returns those lines, for the caller to free, or NULL if the profile is not that job's.
static char *read_rank_stamp(const char *folder, const char *job_text) {
    g_autofree char *text = read_stamp(folder, RANK_STAMP);
    if (!text || !g_str_has_prefix(text, job_text)) return NULL;
    const char *rest = text + strlen(job_text);
    return !*rest || g_str_has_prefix(rest, RECORD_FOLDER_PREFIX) ? g_strdup(rest) : NULL;
}

static bool stamp_shared(const char *shared, const char *text, GError **error) {
    return has_stamp(shared, SHARED_STAMP, text) || write_stamp(shared, SHARED_STAMP, text, error);
}

// The folders of records in a rank's folder that are not marked as an earlier job's.
static GPtrArray *list_records(const char *folder, bool with_running) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) entries = folder_list(folder, "", NULL);
    for (guint i = 0; entries && i < entries->len; i++) {
        const char *path = entries->pdata[i];
        g_autofree char *name = g_path_get_basename(path);
        struct workspace_owner owner;
        if (!g_str_has_prefix(name, RECORD_FOLDER_PREFIX) || has_stamp(path, EARLIER_STAMP, ""))
            continue;
        if (with_running || !workspace_find_owner(path, &owner) || !owner.running) {
            g_ptr_array_add(found, g_strdup(path));
        }
    }
    return found;
}

// A stamp that cannot be written is no reason to refuse the run.
void job_begin(struct job job, const char *shared) {
    g_autofree char *own = job_rank_folder(job, shared);
    job_forget(own);
    g_autoptr(GPtrArray) earlier = list_records(own, false);
    for (guint i = 0; i < earlier->len; i++)
        write_stamp(earlier->pdata[i], EARLIER_STAMP, "", NULL);
    g_autofree char *text = stamp_text(job);
    if (write_stamp(own, START_STAMP, text, NULL)) stamp_shared(shared, text, NULL);
}

void job_end(struct job job, const char *shared) {
    g_autofree char *own = job_rank_folder(job, shared);
    g_autoptr(GPtrArray) records = list_records(own, true);
    if (records->len == 0) remove_stamp(own, START_STAMP);
}

bool job_stamp(struct job job, const char *shared, const char *records, GError **error) {
    g_autofree char *text = stamp_text(job);
    g_autofree char *own = job_rank_folder(job, shared);
    g_autofree char *others = read_rank_stamp(own, text);
    g_autofree char *name = g_path_get_basename(records);
    g_autofree char *whole = g_strconcat(text, name, "\n", others, NULL);
    return write_stamp(own, RANK_STAMP, whole, error) && stamp_shared(shared, text, error);
}

void job_forget(const char *folder) {
    remove_stamp(folder, SHARED_STAMP);
    remove_stamp(folder, RANK_STAMP);
}

bool job_is_rank_folder(const char *path, uint32_t *rank) {
    g_autofree char *name = g_path_get_basename(path);
    return g_str_has_prefix(name, RANK_PREFIX) && read_number(name + strlen(RANK_PREFIX), rank);
}

static void add_rank(GPtrArray *current, const char *folder, const char *stamp) {
    g_autofree char *written = read_rank_stamp(folder, stamp);
    if (written) g_ptr_array_add(current, g_strdup(folder));
    if (!has_stamp(folder, START_STAMP, stamp)) return;
    g_autoptr(GPtrArray) records = list_records(folder, false);
    for (guint i = 0; i < records->len; i++) {
        g_autofree char *name = g_path_get_basename(records->pdata[i]);
        if (!written || !strstr(written, name))
            g_ptr_array_add(current, g_strdup(records->pdata[i]));
    }
}

struct job_contents job_read(const char *shared, const GPtrArray *entries) {
    struct job_contents contents = {0};
    g_autofree char *stamp = read_stamp(shared, SHARED_STAMP);
    if (!stamp) return contents;
    contents.current = g_ptr_array_new_with_free_func(g_free);
    contents.size = (uint32_t)g_ascii_strtoull(stamp, NULL, 10);
    for (guint i = 0; i < entries->len; i++) {
        uint32_t rank = 0;
        if (!job_is_rank_folder(entries->pdata[i], &rank)) continue;
        const char *folder = entries->pdata[i];
        guint before = contents.current->len;
        add_rank(contents.current, folder, stamp);
        if (contents.current->len > before) {
            contents.ranks++;
            contents.first_missing_rank += rank == contents.first_missing_rank;
        } else {
            contents.others++;
        }
    }
    return contents;
}
