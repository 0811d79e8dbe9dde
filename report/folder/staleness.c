// Words the warnings about runs in progress and the leftovers of earlier jobs.
#include "report/folder/staleness.h"

#include "report/base/figures.h"
#include "report/base/shell_word.h"
#include "report/folder/listing.h"
#include "report/launch/workspace.h"
#include "report/store/store.h"

G_GNUC_PRINTF(2, 3) static void warn(GPtrArray *warnings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void tell_of_live_run(GPtrArray *warnings, const char *folder,
                             const struct workspace_owner *owner, bool has_profile) {
    bool is_here = !*owner->host || g_str_equal(owner->host, g_get_host_name());
    warn(warnings, "a run is in progress in %s%s; read it%s%s with: callprof report --pid %d",
         folder, has_profile ? ", and is not in this report" : "", is_here ? "" : " on ",
         is_here ? "" : owner->host, owner->pid);
}

static bool tell_of_own_run(GPtrArray *warnings, const char *folder, const GPtrArray *entries,
                            struct job_contents job, bool has_profile) {
    for (guint i = 0; i < entries->len; i++) {
        struct workspace_owner owner;
        if (!workspace_find_owner(entries->pdata[i], &owner)) continue;
        if (owner.running) {
            tell_of_live_run(warnings, folder, &owner, has_profile);
            return true;
        }
        if (!has_profile) continue;  // the records are then what is read
        if (job.current &&
            g_ptr_array_find_with_equal_func(job.current, entries->pdata[i], g_str_equal, NULL))
            continue;
        g_autofree char *word = shell_path(entries->pdata[i]);
        warn(warnings,
             "a run in %s was cut short, and is not in this report; delete its records, or "
             "read them with: callprof report %s",
             folder, word);
        return true;
    }
    return false;
}

bool staleness_tell_of_run(GPtrArray *warnings, const char *folder, const GPtrArray *entries,
                           struct job_contents job, bool has_profile) {
    bool told = tell_of_own_run(warnings, folder, entries, job, has_profile);
    for (guint i = 0; i < entries->len && !told; i++) {
        uint32_t rank = 0;
        if (!job_is_rank_folder(entries->pdata[i], &rank)) continue;
        g_autoptr(GPtrArray) inside = folder_list(entries->pdata[i], "", NULL);
        told = inside && tell_of_own_run(warnings, entries->pdata[i], inside, job, has_profile);
    }
    return told;
}

void staleness_tell_of_job(GPtrArray *warnings, const char *folder, struct job_contents job,
                           bool has_profile) {
    if (has_profile) {
        warn(warnings,
             "left out the %s in %s, which is older than the job that last ran there; "
             "so are the tables beside it",
             STORE_FILE_NAME, folder);
    }
    if (job.others > 0) {
        g_autofree char *count = figure_counted(job.others, "rank folder", "rank folders");
        warn(warnings, "left out %s in %s that the latest job has not written", count, folder);
    }
}

char *staleness_missing_ranks(const char *folder, struct job_contents job) {
    if (job.ranks >= job.size) return NULL;
    return g_strdup_printf(
        "%s has the profiles of only %u of %u ranks; the first that it lacks is rank %u.", folder,
        job.ranks, job.size, job.first_missing_rank);
}
