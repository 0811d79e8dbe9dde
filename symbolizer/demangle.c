// Runs libiberty's demanglers within bounds.
//
// libiberty's own guard refuses every name over 1,024 bytes, which templates often exceed. With
// that guard lifted, a few hundred bytes of back-references can stand for terabytes of text.
#include "symbolizer/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum {
    // Work can double with every few bytes of a name, so only short names are safe untimed.
    LONGEST_UNTIMED = 100,
    TIME_LIMIT_NS = 200 * 1000 * 1000,
    MAX_SCOPE_COPIES = 48 * 1024,
};

// The callback demanglers allocate nothing and take no lock, so a jump can leave them anywhere.
static _Thread_local struct {
    sigjmp_buf escape;
    volatile sig_atomic_t is_running;
} attempt;

struct output {
    char *text;
    size_t length;
};

static void give_up(int signal_number G_GNUC_UNUSED) {
    if (attempt.is_running) siglongjmp(attempt.escape, 1);
}

static void append(const char *piece, size_t length, void *context) {
    struct output *output = context;
    if (length > DEMANGLE_MAX_OUTPUT - output->length) siglongjmp(attempt.escape, 1);
    if (length == 0) return;  // `piece` may then be NULL
    memcpy(output->text + output->length, piece, length);
    output->length += length;
}

// The printer puts an entry on the stack for each pair of a template and a reference to a template
// parameter. Counting the letters that can start either gives an upper bound.
static bool fits_the_stack(const char *symbol) {
    size_t templates = 0;
    size_t references = 0;
    for (const char *at = symbol; *at; at++) {
        templates += *at == 'I';
        references += (*at == 'R' || *at == 'O') && (at[1] == 'T' || at[1] == 'S');
    }
    return templates * references <= MAX_SCOPE_COPIES;
}

static bool run_demanglers(const char *symbol, int options, struct output *output) {
    // Rust's older scheme is valid C++ mangling too, so it goes first.
    if (rust_demangle_callback(symbol, options, append, output)) return true;
    output->length = 0;
    return cplus_demangle_v3_callback(symbol, options | DMGL_NO_RECURSE_LIMIT, append, output);
}

static bool run_until_escape(const char *symbol, int options, struct output *output) {
    if (sigsetjmp(attempt.escape, 0) != 0) {
        attempt.is_running = false;
        return false;
    }
    attempt.is_running = true;
    bool succeeded = run_demanglers(symbol, options, output);
    attempt.is_running = false;
    return succeeded;
}

// Some of the work prints nothing, so the output's bound is not enough. The timer counts this
// thread's processor time, which a busy machine does not use up.
static bool run_timed(const char *symbol, int options, struct output *output) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - 2};
    event._sigev_un._tid = gettid();
    timer_t timer = NULL;
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) {
        return run_until_escape(symbol, options, output);
    }
    struct sigaction action = {.sa_handler = give_up, .sa_flags = SA_NODEFER};
    struct sigaction previous;
    sigaction(event.sigev_signo, &action, &previous);
    sigset_t own_signal;
    sigset_t previous_mask;
    sigemptyset(&own_signal);
    sigaddset(&own_signal, event.sigev_signo);
    pthread_sigmask(SIG_UNBLOCK, &own_signal, &previous_mask);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = TIME_LIMIT_NS}, NULL);
    bool succeeded = run_until_escape(symbol, options, output);
    timer_delete(timer);
    pthread_sigmask(SIG_SETMASK, &previous_mask, NULL);
    sigaction(event.sigev_signo, &previous, NULL);
    return succeeded;
}

char *demangle(const char *symbol, bool with_types) {
    if (!g_str_has_prefix(symbol, "_Z") && !g_str_has_prefix(symbol, "_R")) return NULL;
    size_t length = strlen(symbol);
    if (length > DEMANGLE_MAX_INPUT || !fits_the_stack(symbol)) return NULL;
    static _Thread_local char text[DEMANGLE_MAX_OUTPUT];
    struct output output = {text, 0};
    int options = DMGL_ANSI | (with_types ? DMGL_PARAMS : 0);
    bool succeeded = length > LONGEST_UNTIMED ? run_timed(symbol, options, &output)
                                              : run_until_escape(symbol, options, &output);
    return succeeded && output.length > 0 ? g_strndup(text, output.length) : NULL;
}
