// Builds timer trees, well and badly.
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

static void print_timers(void) {
    size_t length = callprof_timers_format(NULL, 0);
    char *text = malloc(length + 100);  // the root's time may grow some digits
    callprof_timers_format(text, length + 100);
    puts(text);
    free(text);
}

static void nests(void) {
    char name[8];
    for (int i = 0; i < 6; i++) {
        strcpy(name, i % 3 ? "eval" : "train");
        callprof_phase_begin(name);
        strcpy(name, "step");
        pass_through(name);
        if (i == 4) callprof_phase_record("queue", 0.25);
        callprof_phase_end();
    }
    pass_through(ODD_NAME);
    print_timers();
}

static void sleeps(void) {
    CALLPROF_TIMED;
    usleep(50000);
    print_timers();
}

static void misuses(void) {
    static char long_name[5001];
    for (int i = 0; i < 5000; i += 2) strcpy(long_name + i, "\xc3\xa9");
    callprof_phase_end();
    {
        CALLPROF_PHASE("scope");
        callprof_phase_end();
        callprof_phase_begin("forgotten");
    }
    pass_through(NULL);
    pass_through(long_name);
    pass_through(long_name);
    callprof_phase_record("bad", -1);
    callprof_phase_record("bad", NAN);
    callprof_phase_record("bad", INFINITY);
    callprof_phase_begin("last");
}

static void jumps(void) {
    static jmp_buf place;
    callprof_phase_begin("outer");
    if (!setjmp(place)) {
        CALLPROF_PHASE("skipped");
        longjmp(place, 1);
    }
    callprof_phase_end();
    pass_through("after");
}

static void is_killed(void) {
    CALLPROF_TIMED;
    usleep(50000);
    pass_through("done");
    raise(SIGKILL);
}

static void *work(void *repeats) {
    CALLPROF_TIMED;
    for (long i = 0; i < (long)repeats; i++) pass_through(i % 2 ? "odd" : "even");
    return NULL;
}

static void *abandon(void *unused) {
    callprof_phase_begin("abandoned");
    return unused;
}

static void threads(void) {
    CALLPROF_TIMED;
    run_threads(4, work, (void *)100000);
    run_threads(1, abandon, NULL);
}

static void short_threads(void) {
    for (int i = 0; i < 2000; i++) run_threads(1, work, (void *)2);
    long before_kb = resident_kb();
    for (int i = 0; i < 10000; i++) run_threads(1, work, (void *)2);
    REQUIRE(resident_kb() - before_kb < 1000);
}

static void forks(void) {
    pass_through("before");
    callprof_phase_begin("never_ended_in_child");
    pid_t child;
    {
        CALLPROF_PHASE("both");
        child = fork();
        pass_through(child ? "parent" : "child");
    }
    if (child) waitpid(child, NULL, 0);
    pass_through("after");
    if (child) callprof_phase_end();
}

static void deep_and_wide(void) {
    enum { COUNT = 50000 };
    for (int i = 0; i < COUNT; i++) callprof_phase_begin("deep");
    for (int i = 0; i < COUNT; i++) callprof_phase_end();
    for (int i = 0; i < 2 * COUNT; i++) {
        char name[16];
        sprintf(name, "wide%d", i % COUNT);
        pass_through(name);
    }
    print_timers();
}

static volatile sig_atomic_t handled;

static void handle(int signal_number) {
    (void)signal_number;
    pass_through("step");
    handled++;
}

// Prints how many steps there were.
static void signals(void) {
    callprof_stopwatch_bind(callprof_stopwatch_new());
    signal(SIGALRM, handle);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    long steps = 0;
    for (; handled < 1000; steps++) {
        if (steps % 10000 == 0) callprof_stopwatch_reset(callprof_stopwatch_current());
        pass_through("step");
    }
    signal(SIGALRM, SIG_IGN);
    REQUIRE(callprof_stopwatch_total(callprof_stopwatch_current()) > 0);
    printf("%ld\n", steps + handled);
}

static void runs_out_of_memory(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    callprof_phase_begin("outer");
    setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max});
    for (int i = 0; i < 5000; i++) {
        callprof_phase_begin("deep");
        pass_through("leaf");
    }
    for (int i = 0; i < 5000; i++) callprof_phase_end();
    setrlimit(RLIMIT_AS, &limit);
    callprof_phase_end();
    pass_through("after");
}

int main(int argc, char **argv) {
    CASE(nests);
    CASE(sleeps);
    CASE(misuses);
    CASE(jumps);
    CASE(is_killed);
    CASE(threads);
    CASE(short_threads);
    CASE(forks);
    CASE(deep_and_wide);
    CASE(signals);
    CASE(runs_out_of_memory);
    return 2;
}
