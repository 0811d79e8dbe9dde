// Uses stopwatches, well and badly.
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"

static callprof_stopwatch *stopwatch;

static void print(enum callprof_form form) {
    static char text[1 << 20];
    REQUIRE(callprof_stopwatch_format(stopwatch, form, text, sizeof text) == strlen(text));
    puts(text);
}

static void forms(void) {
    callprof_phase_record("setup", 3.214);
    callprof_phase_record("run", 25.296);
    callprof_phase_record("setup", 1);
    for (int form = CALLPROF_SUMMARY; form <= CALLPROF_FLAT; form++) print(form);
    printf("%g\n", callprof_stopwatch_total(stopwatch));
    callprof_stopwatch_reset(stopwatch);
    for (int form = CALLPROF_SUMMARY; form <= CALLPROF_FLAT; form++) print(form);
}

static void nests(void) {
    for (int i = 0; i < 2; i++) {
        CALLPROF_PHASE("a");
        CALLPROF_PHASE("b");
        callprof_phase_record("c", 1);
    }
    callprof_phase_record("a.b.c", 0.5);
    for (int form = CALLPROF_SUMMARY; form <= CALLPROF_FLAT; form++) print(form);
}

static void odd_name(void) {
    callprof_phase_record(ODD_NAME, 1);
    for (int form = CALLPROF_SUMMARY; form <= CALLPROF_FLAT; form++) print(form);
}

static void short_buffers(void) {
    callprof_phase_record("queue", 1);
    const char whole[] = "queue=1.00s";
    for (size_t size = 0; size <= sizeof whole; size++) {
        char text[] = "################";
        REQUIRE(callprof_stopwatch_format(stopwatch, CALLPROF_SUMMARY, text, size) ==
                strlen(whole));
        REQUIRE(text[size] == '#');
        REQUIRE(size == 0 || (strlen(text) == size - 1 && memcmp(text, whole, size - 1) == 0));
    }
    REQUIRE(callprof_stopwatch_format(stopwatch, CALLPROF_SUMMARY, NULL, 0) == strlen(whole));
    print(CALLPROF_SUMMARY);
}

static void open_phase(void) {
    CALLPROF_TIMED;
    usleep(20000);
    REQUIRE(callprof_stopwatch_total(stopwatch) >= 0.02);
    print(CALLPROF_SUMMARY);
}

static void *serve(void *unused) {
    REQUIRE(callprof_stopwatch_bind(stopwatch) == NULL);
    callprof_phase_record("queue", 1);
    CALLPROF_TIMED;
    callprof_phase_record("disk", 1);
    return unused;
}

static void workers(void) {
    {
        CALLPROF_PHASE("run");
        pass_through("plan");
        run_threads(1, serve, NULL);
        pass_through("check");
    }
    run_threads(1, serve, NULL);
    print(CALLPROF_SUMMARY);
}

static void *own(void *unused) {
    callprof_stopwatch_bind(stopwatch);
    CALLPROF_TIMED;
    run_threads(1, serve, NULL);
    return unused;
}

static void handed_over(void) {
    run_threads(1, own, NULL);
    print(CALLPROF_SUMMARY);
}

static void rebinds(void) {
    callprof_stopwatch *other = callprof_stopwatch_new();
    callprof_phase_begin("outer");
    REQUIRE(callprof_stopwatch_bind(other) == stopwatch);
    callprof_phase_begin("others");
    REQUIRE(callprof_stopwatch_bind(stopwatch) == other);
    pass_through("inner");
    REQUIRE(callprof_stopwatch_bind(NULL) == stopwatch && !callprof_stopwatch_current());
    pass_through("nobodys");
    callprof_phase_end();
    callprof_phase_end();
    double total = callprof_stopwatch_total(stopwatch);
    usleep(1000);
    REQUIRE(callprof_stopwatch_total(stopwatch) == total);
    print(CALLPROF_SUMMARY);
}

static void freed_in_use(void) {
    callprof_phase_begin("freed");
    callprof_stopwatch_free(stopwatch);
    callprof_stopwatch_free(stopwatch);
    stopwatch = callprof_stopwatch_new();
    REQUIRE(callprof_stopwatch_new() != stopwatch && !callprof_stopwatch_current());
    pass_through("unbound");
    callprof_stopwatch_bind(stopwatch);
    callprof_phase_begin("reset");
    callprof_stopwatch_reset(stopwatch);
    callprof_phase_record("kept", 1);
    callprof_phase_end();
    callprof_phase_end();
    REQUIRE(callprof_stopwatch_total(stopwatch) == 1);
    print(CALLPROF_SUMMARY);
}

static void *crowd_in(void *also_reset) {
    callprof_stopwatch_bind(stopwatch);
    for (int i = 0; i < 2000; i++) {
        CALLPROF_PHASE("job");
        callprof_phase_record("queue", 1);
        if (also_reset && i % 10 == 0) callprof_stopwatch_reset(stopwatch);
        if (also_reset) callprof_stopwatch_format(stopwatch, CALLPROF_FLAT, NULL, 0);
    }
    return NULL;
}

static void crowd(void) {
    run_threads(4, crowd_in, stopwatch);
    callprof_stopwatch_reset(stopwatch);
    run_threads(4, crowd_in, NULL);
    print(CALLPROF_FLAT);
}

static void forks(void) {
    CALLPROF_TIMED;
    pid_t child = fork();
    if (child) waitpid(child, NULL, 0);
    pass_through(child ? "parent" : "child");
    print(CALLPROF_SUMMARY);
}

static void many_episodes(void) {
    long before_kb = 0;
    for (int episode = 0; episode < 50000; episode++) {
        if (episode == 10) before_kb = resident_kb();
        callprof_stopwatch_free(stopwatch);
        callprof_stopwatch_bind(stopwatch = callprof_stopwatch_new());
        CALLPROF_PHASE("episode");
        pass_through("step");
        callprof_stopwatch_format(stopwatch, CALLPROF_FLAT, NULL, 0);
    }
    REQUIRE(resident_kb() - before_kb < 1000);
    print(CALLPROF_SUMMARY);
}

int main(int argc, char **argv) {
    callprof_stopwatch_bind(stopwatch = callprof_stopwatch_new());
    CASE(forms);
    CASE(nests);
    CASE(odd_name);
    CASE(short_buffers);
    CASE(open_phase);
    CASE(workers);
    CASE(handed_over);
    CASE(rebinds);
    CASE(freed_in_use);
    CASE(crowd);
    CASE(forks);
    CASE(many_episodes);
    return 2;
}
