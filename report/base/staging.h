// The hidden files and folders in which output is written before it gets its name. Each is locked
// while its writer lives, so that what a killed writer left can be told apart and removed.
#ifndef CALLPROF_STAGING_H
#define CALLPROF_STAGING_H

// For mkstemp or mkdtemp.
#define STAGING_PATTERN ".callprof-new-XXXXXX"

// Opens the lock file at `path`, creating it if need be, and waits for its lock. The holder may
// unlink or rename the file. Returns the descriptor, or -1 where there can be no lock.
int staging_lock(const char *path);

// Creates a hidden file in `folder`, after removing those that were abandoned there. Returns its
// descriptor, which holds its lock, and sets `*path` for the caller to free; or returns -1.
int staging_create_file(const char *folder, char **path);

// Removes the hidden folders in `folder`, whose writers' lock the caller holds, and abandoned
// files.
void staging_sweep(const char *folder);

// Removes one hidden folder, with the files in it.
void staging_remove_folder(const char *path);

#endif
