// Holds back the signals that ask a command to stop, and obeys them once its work is safe.
#include "report/launch/interruptions.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static const char *first_notice;
static volatile sig_atomic_t noted;

bool is_interruption(int number) {
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
        if (interruptions[i] == number) return true;
    }
    return false;
}

bool signal_is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void change_mask(int how, int number) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    sigprocmask(how, &signals, NULL);
}

void interruptions_hold(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
        change_mask(SIG_BLOCK, interruptions[i]);
    }
}

static void note_first(int number) {
    int saved = errno;
    noted = number;
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, first_notice, strlen(first_notice));
    errno = saved;
}

void interruptions_allow_second(const char *notice) {
    if (signal_is_ignored(SIGINT)) return;
    first_notice = notice;
    struct sigaction action = {.sa_handler = note_first, .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    change_mask(SIG_UNBLOCK, SIGINT);
}

static int find_waiting(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < G_N_ELEMENTS(interruptions); i++) {
        int number = interruptions[i];
        if (sigismember(&pending, number) && !signal_is_ignored(number)) return number;
    }
    return noted;
}

int interruptions_obey(int number, int status) {
    if (!number) number = find_waiting();
    if (!number) return status;
    if (!signal_is_ignored(number)) {
        prctl(PR_SET_DUMPABLE, 0);  // a core of ours would replace the program's
        signal(number, SIG_DFL);
        change_mask(SIG_UNBLOCK, number);
        raise(number);  // which the first process of a container outlives
    }
    return STATUS_SIGNAL_BASE + number;
}
