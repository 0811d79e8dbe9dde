// Profiles each job in full, to show where its time goes.
#include "report/bench/full_profiles.h"

#include <unistd.h>

#include "report/base/free_name.h"
#include "report/folder/folder.h"
#include "report/launch/diagnosis.h"

enum { LONGEST_NAME = 120 };

// A plain file name that is not among `taken`, even where letter case is ignored.
static char *choose_name(const struct bench_job *job, struct name_set *taken) {
    g_autofree char *plain = g_str_to_ascii(job->row->name, "C");
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.", '_');
    if (*plain == '.' || *plain == '-') *plain = '_';
    g_autofree char *stem =
        g_strdup_printf("%.*s%s", LONGEST_NAME, plain, job->is_reference ? "-reference" : "");
    return name_set_add_free(taken, stem, "");
}

static bool profile_job(struct runner *runner, const struct bench_job *job, const char *folder,
                        bool decimal_comma, GError **error) {
    g_auto(Launch) launch = {0};
    g_autofree char *name = job_name(job);
    // No timeout: with every hook in place, a command can take many times as long.
    if (!runner_launch(runner, job, (struct launch_options){.folder = folder}, &launch, error)) {
        return false;
    }
    if (job->row->failure) {
        // Its timed runs went well, and they stand.
        g_autofree char *failure = g_steal_pointer(&job->row->failure);
        runner_warn(runner, "No profile of %s, as its fully hooked run failed: %s", name, failure);
        return true;
    }
    if (runner->interrupted_by) return true;
    if (launch.profile->processes->len == 0) {
        g_autofree char *cause = diagnose_empty_run(job->words[0], launch.workspace->board);
        runner_warn(runner, "No profile of %s: %s.", name, cause);
        return true;
    }
    return folder_write_with_pstats(launch.profile, folder, decimal_comma, error);
}

bool full_profiles_write(struct runner *runner, const char *folder, bool decimal_comma,
                         GError **error) {
    g_autoptr(NameSet) taken = name_set_new(NAMES_OF_FILES, '~');
    guint count = runner->plan->jobs->len;
    for (guint i = 0; i < count; i++) {
        const struct bench_job *job = plan_job(runner->plan, i);
        g_autofree char *name = choose_name(job, taken);
        if (!runner_succeeded(runner, job)) continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        runner->show_progress(i, count, path);
        bool written =
            folder_prepare(path, error) && profile_job(runner, job, path, decimal_comma, error);
        rmdir(path);  // only if it is still empty
        if (!written) return false;
    }
    return true;
}
