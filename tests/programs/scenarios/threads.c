// Threads, and the ways in which they end.
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>

#include "tests/programs/scenarios/scenario.h"

NO_HOOKS static pthread_t start(void *(*body)(void *), size_t stack_size) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, stack_size) == 0);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, body, NULL) == 0);
    return thread;
}

#define ROOMY (256 * 1024)
static pthread_barrier_t barrier;

static void *work_with_others(void *unused) {
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 1000; i++) leaf();
    return unused;
}

SCENARIO(threads_that_run_at_once_have_no_small_cap) {
    static pthread_t threads[1100];
    pthread_barrier_init(&barrier, NULL, 1100);
    for (int i = 0; i < 1100; i++) threads[i] = start(work_with_others, ROOMY);
    for (int i = 0; i < 1100; i++) pthread_join(threads[i], NULL);
    expect(">work_with_others=1100 work_with_others>leaf=1100000 threads=1101");
}

static void *work_briefly(void *unused) {
    leaf();
    return unused;
}

SCENARIO(ended_threads_past_the_first_thousand_share_a_row) {
    for (int i = 0; i < 1500; i++) pthread_join(start(work_briefly, ROOMY), NULL);
    expect(">work_briefly=1500 work_briefly>leaf=1500 threads=1002..1010");
}

SCENARIO(the_smallest_stack_is_enough) {
    pthread_join(start(work_briefly, PTHREAD_STACK_MIN), NULL);
    expect(">work_briefly=1 work_briefly>leaf=1");
}

static pthread_key_t key;

// Asks to be called again, so that it also runs after every other destructor.
static void destroy_value(void *value) {
    leaf();
    pthread_setspecific(key, (char *)value - 1);
}

OWN_FRAME static void exit_thread(void) {
    pthread_exit(NULL);
}

static void *set_key_and_exit(void *unused) {
    pthread_setspecific(key, (void *)3);
    exit_thread();
    return unused;
}

SCENARIO(key_destructors_after_pthread_exit_count) {
    pthread_key_create(&key, destroy_value);
    for (int i = 0; i < 5; i++) pthread_join(start(set_key_and_exit, ROOMY), NULL);
    expect("set_key_and_exit>exit_thread=5 >destroy_value=15 destroy_value>leaf=15 threads=6");
}

static sem_t ready;

static void clean_up(void *unused) {
    (void)unused;
}

OWN_FRAME static void wait_forever(void) {
    sem_post(&ready);
    for (;;) pause();
}

static void *wait_with_cleanup(void *unused) {
    pthread_cleanup_push(clean_up, NULL);
    wait_forever();
    pthread_cleanup_pop(0);
    return unused;
}

NO_HOOKS static void start_and_cancel(void *(*body)(void *)) {
    pthread_t thread = start(body, ROOMY);
    sem_wait(&ready);
    pthread_cancel(thread);
    void *result = NULL;
    pthread_join(thread, &result);
    REQUIRE(result == PTHREAD_CANCELED);
}

SCENARIO(a_cancelled_thread_keeps_its_calls) {
    for (int i = 0; i < 5; i++) start_and_cancel(wait_with_cleanup);
    expect("wait_with_cleanup>wait_forever=5 wait_with_cleanup>clean_up=5");
}

static void *spin(void *unused) {
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    leaf();
    sem_post(&ready);
    for (;;) leaf();
    return unused;
}

SCENARIO(a_thread_can_be_cancelled_inside_a_hook) {
    for (int i = 0; i < 20; i++) start_and_cancel(spin);
    expect(">spin=20 spin>leaf=20..1000000000000");
    expect_hooks_cut_short(20);
}

SCENARIO(threads_can_still_be_running_at_exit) {
    for (int i = 0; i < 2; i++) {
        start(spin, ROOMY);
        sem_wait(&ready);
    }
    expect(">spin=2 spin>leaf=2..1000000000000 threads=3");
    expect_hooks_cut_short(2);
}

static pthread_t main_thread;

static void *outlive_main(void *unused) {
    pthread_join(main_thread, NULL);
    leaf();
    return unused;
}

SCENARIO(the_main_thread_can_end_first) {
    main_thread = pthread_self();
    expect(">outlive_main=1 outlive_main>leaf=1 @>exit_thread=1");
    start(outlive_main, ROOMY);
    exit_thread();
}
