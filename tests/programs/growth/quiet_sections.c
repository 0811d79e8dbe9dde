// quiet_sections SCENARIO: sections around code that was known, and quiet, before they began.
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <ucontext.h>

#include "preload/include/callprof.h"

enum { ROUNDS = 20, QUIET_SECTIONS = 3 };

static void leaf(void) {}

static void middle(void) {
    leaf();
}

static void outer(void) {
    middle();
}

static void stay_quiet(void) {
    for (int i = 0; i < QUIET_SECTIONS; i++) {
        callprof_section_begin("quiet");
        callprof_section_end();
    }
}

// Each of these calls `leaf` once.

static void directly(void) {
    outer();
}

static void open_while_disabled(void) {
    callprof_enable();
    outer();
    callprof_disable();
}

static void uncounted(void) {
    callprof_disable();
    open_while_disabled();
    callprof_enable();
}

static ucontext_t main_context, coroutine_context;

static void coroutine(void) {
    for (;;) {
        outer();
        swapcontext(&coroutine_context, &main_context);
    }
}

static void resumed(void) {
    static char stack[256 * 1024];
    if (!coroutine_context.uc_stack.ss_sp) {
        getcontext(&coroutine_context);
        coroutine_context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        makecontext(&coroutine_context, coroutine, 0);
    }
    swapcontext(&main_context, &coroutine_context);
}

static void *work(void *unused) {
    outer();
    return unused;
}

static void *do_nothing(void *unused) {
    return unused;
}

static void run_thread(void *(*body)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, body, NULL);
    pthread_join(thread, NULL);
}

// So many threads end that the later ones use tables again.
static void in_thread(void) {
    for (int i = 0; i < 100; i++) run_thread(do_nothing);
    run_thread(work);
}

static void leave_open(void) {
    outer();
    callprof_section_begin("first");
    outer();
    stay_quiet();
    callprof_section_begin("second");
    leaf();
    stay_quiet();
    middle();
    raise(SIGKILL);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*call_leaf)(void);
    } scenarios[] = {{"directly", directly},
                     {"uncounted", uncounted},
                     {"resumed", resumed},
                     {"in_thread", in_thread},
                     {"leave_open", leave_open}};
    for (size_t i = 0; argc > 1 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        callprof_section_begin("all");
        for (int round = 0; round < ROUNDS; round++) {
            stay_quiet();
            callprof_section_begin("busy");
            scenarios[i].call_leaf();
            callprof_section_end();
        }
        callprof_section_end();
        return 0;
    }
    return 2;
}
