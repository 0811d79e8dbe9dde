// Programs that throttling, --only, marked functions and the sampled clock could get wrong.
#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <ucontext.h>

#include "tests/programs/scenarios/scenario.h"

enum { ENOUGH_TO_THROTTLE = 200000, NAP_US = 200000 };
enum operation { NOTHING, LOOP, BUILTIN };

static void eval(enum operation operation);

OWN_FRAME static void builtin(void) {
    leaf();
}

OWN_FRAME static void run_loop(void) {
    for (int i = 0; i < ENOUGH_TO_THROTTLE; i++) eval(NOTHING);
    eval(BUILTIN);
    usleep(NAP_US);
}

OWN_FRAME static void eval(enum operation operation) {
    if (operation == LOOP) run_loop();
    if (operation == BUILTIN) builtin();
}

SCENARIO(interpreter) {
    feclearexcept(FE_ALL_EXCEPT);
    eval(LOOP);
    REQUIRE(!fetestexcept(FE_ALL_EXCEPT));
}

SCENARIO(interpreter_in_a_child) {
    for (int i = 0; i < ENOUGH_TO_THROTTLE; i++) eval(NOTHING);
    pid_t child = fork();
    if (child) return await_success(child);
    dlclose(dlopen("libm.so.6", RTLD_NOW));
    eval(LOOP);
}

static jmp_buf landing;

OWN_FRAME static void parse(void) {
    longjmp(landing, 1);
}

OWN_FRAME static void nap(void) {
    usleep(NAP_US);
}

SCENARIO(jump) {
    if (!setjmp(landing)) parse();
    nap();
}

OWN_FRAME static pid_t spawn(void) {
    return fork();
}

SCENARIO(return_in_a_child) {
    pid_t child = spawn();
    if (child) return await_success(child);
    nap();
}

static ucontext_t scheduler, task;

OWN_FRAME static void episode(void) {
    for (int i = 0; i < 5; i++) {
        builtin();
        swapcontext(&task, &scheduler);
    }
}

SCENARIO(episode_in_a_coroutine) {
    static char stack[1 << 16];
    getcontext(&task);
    task.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    task.uc_link = &scheduler;
    makecontext(&task, episode, 0);
    for (int i = 0; i < 6; i++) {
        swapcontext(&scheduler, &task);
        leaf();
    }
}

OWN_FRAME static void flush(void *unused) {
    (void)unused;
    nap();
}

static void *set_key(void *key) {
    pthread_setspecific(*(pthread_key_t *)key, key);
    return NULL;
}

SCENARIO(key_destructor) {
    pthread_key_t key;
    pthread_t thread;
    pthread_key_create(&key, flush);
    pthread_create(&thread, NULL, set_key, &key);
    pthread_join(thread, NULL);
}
