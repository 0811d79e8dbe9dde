// Starts the command, passes signals on to it, and collects it and its orphaned descendants.
#ifndef CALLPROF_CHILD_H
#define CALLPROF_CHILD_H

#include <glib.h>
#include <signal.h>

#include "preload/shared/record_layout.h"
#include "report/launch/enclosure.h"
#include "report/launch/inherited_signals.h"

struct child {
    pid_t pid;
    bool started, ended;
    int start_error;  // errno, when it could not be started
    int signals;      // a descriptor that is readable when child_handle_signals has work
    sigset_t original_mask;
    struct inherited_signals inherited;
    int interrupted_by;     // the last signal that asked the launcher to stop, or 0
    bool interrupted_late;  // one came when the command had ended, so it was for the launcher alone
    bool has_descendants;
    struct record_moment start, end;
    GHashTable *statuses;  // wait statuses by pid, of every process that was collected
    bool enclosed;         // set before the start, to run the command in `enclosure`
    struct enclosure enclosure;
};

// Blocks signals, so that none ends the launcher between here and child_release_signals.
void child_prepare(struct child *child);
bool child_start(struct child *child, char **command, char **environment, GError **error);
void child_handle_signals(struct child *child);

// Kills and collects an enclosed command's process group. Returns whether any of it was left.
bool child_kill_group(struct child *child);

// Gives signals their usual effect again.
void child_release_signals(struct child *child);
void child_clear(struct child *child);

// How the process ended, if it was collected.
bool child_ending(const struct child *child, pid_t pid, enum record_ending *ending, int *status);

// The signal that the launcher should die of, as it killed the command or came after its end; or 0.
int child_fatal_interruption(const struct child *child);

// As a shell would give it: 128+N after signal N, 127 or 126 for a command that cannot be run.
int child_exit_status(const struct child *child);

#endif
