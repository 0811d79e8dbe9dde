// Starts the command, passes signals on to it, and collects it.
#include "report/launch/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/base/error.h"
#include "report/base/shell_word.h"
#include "report/launch/interruptions.h"
#include "report/record/record_file.h"

enum { STATUS_NOT_RUNNABLE = 126, STATUS_NOT_FOUND = 127 };

// All but those that stop and continue a job, which must act on the launcher itself, and faults.
static sigset_t handled_signals(void) {
    static const int left_alone[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGSEGV,
                                     SIGBUS,  SIGILL,  SIGFPE,  SIGTRAP, SIGSYS};
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(left_alone); i++) sigdelset(&signals, left_alone[i]);
    return signals;
}

// The command starts with the mask and the dispositions that the launcher was given.
static _Noreturn void become(const struct child *child, char **command, char **environment,
                             sighandler_t on_child, int report) {
    signal(SIGCHLD, on_child);
    inherited_signals_restore(&child->inherited);
    if (!child->enclosed || enclosure_enter(&child->enclosure)) {
        execvpe(command[0], command, environment);
    }
    int cause = errno;
    _exit(write(report, &cause, sizeof cause) < 0 ? EXIT_FAILURE : STATUS_NOT_FOUND);
}

// A Ctrl-C from just before the fork reached the launcher alone.
static void pass_on_early_interrupt(const struct child *child) {
    sigset_t pending;
    sigpending(&pending);
    if (sigismember(&pending, SIGINT)) kill(child->pid, SIGINT);
}

static int spawn(struct child *child, char **command, char **environment) {
    if (child->enclosed && !enclosure_open(&child->enclosure)) return errno;
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) return errno;
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    child->start = record_moment_now();
    child->pid = fork();
    if (child->pid == 0) become(child, command, environment, on_child, report[1]);
    int cause = child->pid < 0 ? errno : 0;
    if (child->pid > 0) pass_on_early_interrupt(child);
    close(report[1]);
    if (child->enclosed) enclosure_leave(&child->enclosure);
    if (read(report[0], &cause, sizeof cause) > 0) waitpid(child->pid, NULL, 0);
    close(report[0]);
    return cause;
}

void child_prepare(struct child *child) {
    child->enclosure = (struct enclosure){.errors = {-1, -1}};
    child->inherited = inherited_signals_note();
    sigset_t handled = handled_signals();
    sigprocmask(SIG_BLOCK, &handled, &child->original_mask);
    child->signals = signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK);
    child->start_error = child->signals < 0 ? errno : 0;
    child->statuses = g_hash_table_new(NULL, NULL);
}

bool child_start(struct child *child, char **command, char **environment, GError **error) {
    // Orphans become ours, which is the only way to know whether any descendant is left.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (!child->start_error) child->start_error = spawn(child, command, environment);
    child->started = child->has_descendants = child->start_error == 0;
    if (child->started) return true;
    bool not_on_path = child->start_error == ENOENT && !strchr(command[0], '/');
    if (not_on_path && g_file_test(command[0], G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *word = shell_word(command[0]);
        return fail(error, "cannot run %s: not on PATH; did you mean ./%s?", command[0], word);
    }
    return fail(error, "cannot run %s: %s", command[0],
                not_on_path ? "command not found" : g_strerror(child->start_error));
}

// `which` and `options` are waitpid's.
static void collect(struct child *child, pid_t which, int options) {
    int status = 0;
    pid_t pid;
    while ((pid = waitpid(which, &status, options)) > 0) {
        g_hash_table_insert(child->statuses, GINT_TO_POINTER(pid), GINT_TO_POINTER(status));
        if (pid != child->pid || child->ended) continue;
        child->ended = true;
        child->end = record_moment_now();
    }
    child->has_descendants = pid == 0;
}

bool child_kill_group(struct child *child) {
    bool any_left = kill(-child->pid, SIGKILL) == 0;
    if (any_left) collect(child, -child->pid, 0);
    collect(child, -1, WNOHANG);
    return any_left;
}

// A program that reads Ctrl-Z as a key stops only itself, but the shell is waiting for the
// launcher.
static void follow_suspension(const struct child *child) {
    siginfo_t stop = {0};
    if (child->enclosed || !child->started || child->ended) return;
    waitid(P_PID, child->pid, &stop, WSTOPPED | WNOHANG);
    bool in_foreground = tcgetpgrp(STDIN_FILENO) == getpgrp();
    if (!stop.si_pid || stop.si_status != SIGTSTP || !in_foreground) return;
    raise(SIGTSTP);
    kill(child->pid, SIGCONT);
}

// The terminal signals the whole job, so the command has those already; but only the leader of a
// session hears it hang up. What the command sends to its parent or its group is not sent back.
static bool should_pass_on(const struct child *child, const struct signalfd_siginfo *signal) {
    if (signal->ssi_code == SI_KERNEL) return signal->ssi_signo == SIGHUP && getsid(0) == getpid();
    return (pid_t)signal->ssi_pid != child->pid && (pid_t)signal->ssi_pid != getpid();
}

void child_handle_signals(struct child *child) {
    struct signalfd_siginfo signal;
    while (read(child->signals, &signal, sizeof signal) == sizeof signal) {
        int number = (int)signal.ssi_signo;
        if (number == SIGCHLD) continue;
        // An ignored signal arrives even so, as it is blocked.
        bool ignored = signal_is_ignored(number);
        bool stops = is_interruption(number) && !(number == SIGHUP && ignored);
        if (stops) child->interrupted_by = number;
        if (stops && !ignored && child->ended) child->interrupted_late = true;
        if (!child->started || child->ended) continue;
        if (child->enclosed) {
            if (stops) kill(-child->pid, number);
        } else if (should_pass_on(child, &signal)) {
            kill(child->pid, number);
        }
    }
    collect(child, -1, WNOHANG);
    follow_suspension(child);
}

void child_release_signals(struct child *child) {
    if (!child->statuses || child->signals < 0) return;
    child_handle_signals(child);
    close(child->signals);
    child->signals = -1;
    sigprocmask(SIG_SETMASK, &child->original_mask, NULL);
}

void child_clear(struct child *child) {
    child_release_signals(child);
    if (child->enclosed) enclosure_close(&child->enclosure);
    g_clear_pointer(&child->statuses, g_hash_table_unref);
}

bool child_ending(const struct child *child, pid_t pid, enum record_ending *ending, int *status) {
    void *value = NULL;
    if (!g_hash_table_lookup_extended(child->statuses, GINT_TO_POINTER(pid), NULL, &value)) {
        return false;
    }
    int outcome = GPOINTER_TO_INT(value);
    *ending = WIFSIGNALED(outcome) ? RECORD_KILLED : RECORD_EXITED;
    *status = WIFSIGNALED(outcome) ? WTERMSIG(outcome) : WEXITSTATUS(outcome);
    return true;
}

int child_fatal_interruption(const struct child *child) {
    enum record_ending ending = RECORD_EXITED;
    int status = 0;
    child_ending(child, child->pid, &ending, &status);
    if (ending == RECORD_KILLED && is_interruption(status)) return status;
    return child->interrupted_late ? child->interrupted_by : 0;
}

int child_exit_status(const struct child *child) {
    if (!child->started)
        return child->start_error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE;
    enum record_ending ending = RECORD_EXITED;
    int status = 0;
    child_ending(child, child->pid, &ending, &status);
    return ending == RECORD_KILLED ? STATUS_SIGNAL_BASE + status : status;
}
