// Uses sections and the recording switch, in the way that its argument names.
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

#include "preload/include/callprof.h"
#include "tests/programs/scenarios/scenario.h"

OWN_FRAME static void step(int count) {
    while (count--) leaf();
}

OWN_FRAME static void nap(void) {
    usleep(50000);
}

static void *step_in_thread(void *unused) {
    step(7);
    return unused;
}

static void run_thread(void *(*start)(void *)) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, start, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

SCENARIO(nested) {
    step(100);
    for (int epoch = 0; epoch < 2; epoch++) {
        callprof_section_begin("epoch");
        step(1);
        for (int episode = 0; episode < 2; episode++) {
            callprof_section_begin("epoch_%d_episode_%d", epoch, episode);
            step(10 * (episode + 1));
            callprof_section_end();
        }
        callprof_section_end();
    }
}

static sem_t asleep;

static void *sleep_forever(void *unused) {
    sem_post(&asleep);
    pause();
    return unused;
}

SCENARIO(threads) {
    pthread_t sleeper;
    sem_init(&asleep, 0, 0);
    pthread_create(&sleeper, NULL, sleep_forever, NULL);
    sem_wait(&asleep);
    run_thread(step_in_thread);
    nap();
    callprof_section_begin("all");
    run_thread(step_in_thread);
    nap();
    callprof_section_end();
    nap();
}

static void *own_episodes(void *name) {
    for (int i = 0; i < 200; i++) {
        callprof_section_begin("%s", (const char *)name);
        step(50);
        callprof_section_end();
    }
    return NULL;
}

SCENARIO(side_by_side) {
    pthread_t other;
    pthread_create(&other, NULL, own_episodes, "other");
    own_episodes("first");
    pthread_join(other, NULL);
}

static void one_ended_and_one_open(void) {
    callprof_section_begin("ended");
    step(3);
    callprof_section_end();
    callprof_section_begin("open");
    step(5);
}

SCENARIO(crash) {
    one_ended_and_one_open();
    raise(SIGKILL);
}

SCENARIO(read_while_running) {
    one_ended_and_one_open();
    REQUIRE(system("callprof report prof --section ended --format csv > live.csv") == 0);
    REQUIRE(system("callprof report prof --section open") != 0);
}

SCENARIO(forks) {
    callprof_section_begin("parent");
    pid_t child = fork();
    if (child == 0) {
        callprof_section_begin("child");
        step(4);
        callprof_section_end();
        callprof_section_end();
        _exit(0);
    }
    await_success(child);
    step(2);
    callprof_section_end();
}

SCENARIO(misuse) {
    const char *volatile nothing = NULL;
    errno = EDOM;
    callprof_section_end();
    callprof_section_end();
    callprof_section_begin(nothing, 0);
    callprof_section_end();
    callprof_section_begin("%900s%900s", "long", "name");
    callprof_section_end();
    callprof_section_begin("../../\"up\"/\xff");
    step(1);
    callprof_section_end();
    REQUIRE(errno == EDOM);
}

OWN_FRAME static void switch_on_inside(void) {
    callprof_enable();
    step(2);
}

SCENARIO(killed_after_a_disabled_stretch) {
    callprof_disable();
    nap();
    callprof_enable();
    raise(SIGKILL);
}

SCENARIO(disabled) {
    step(1);
    callprof_disable();
    callprof_disable();
    step(100);
    run_thread(step_in_thread);
    sleep(1);
    switch_on_inside();
    run_thread(step_in_thread);
}
