// The folder that the ranks of an MPI or Slurm job share, each with its own `callprof run`.
//
// Ranks cannot wait for one another, so none of them clears away what an earlier job left. Instead
// each stamps its profile, and the shared folder, with its job, and a reader compares the stamps.
#ifndef CALLPROF_JOB_H
#define CALLPROF_JOB_H

#include "report/model/profile.h"

struct job {
    int32_t rank;   // NO_RANK unless this process is one of several ranks
    uint32_t size;  // 0 when unknown
};

struct job job_from_environment(void);

// `shared`/rank-N. The caller frees it.
char *job_rank_folder(struct job job, const char *shared);
bool job_is_rank_folder(const char *path, uint32_t *rank);

// Says that this job's rank is starting, and that `shared` stands for this job. Whatever its folder
// holds is then an earlier job's, and the records that it may leave are this one's.
void job_begin(struct job job, const char *shared);

// Takes away what job_begin put in the rank's folder, unless records are there.
void job_end(struct job job, const char *shared);

// Says that this job's rank has written its profile from the folder `records`, which must not count
// a second time should it outlast a kill, and that `shared` stands for this job.
bool job_stamp(struct job job, const char *shared, const char *records, GError **error);

// Says that the folder, a shared one or a rank's, no longer belongs to the job that stamped it.
void job_forget(const char *folder);

struct job_contents {
    // char *: the rank folders with profiles of the job that last ran there, and the folders of
    // records that its other ranks have left
    GPtrArray *current;
    guint ranks;    // that have either
    guint others;   // rank folders that have neither
    uint32_t size;  // 0 when unknown
    uint32_t first_missing_rank;
};

// `entries` are the paths in `shared`, in order of rank. `current` is NULL if that does not stand
// for a job, and is otherwise for the caller to free.
struct job_contents job_read(const char *shared, const GPtrArray *entries);

#endif
