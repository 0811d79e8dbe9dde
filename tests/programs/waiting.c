// Works and waits in known amounts. The first argument picks what it does. Work is counted in
// processor time, so the amounts hold on a busy machine.
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "preload/include/callprof.h"

#define NO_HOOKS __attribute__((no_instrument_function))
#define OWN_FRAME __attribute__((noinline))

enum { MS = 1000 * 1000, THREADS = 3, HANDOFFS = 20000, LEAST_OVERRUN_NS = MS / 10 };

static int overruns;

NO_HOOKS static long cpu_ns(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 * MS + time.tv_nsec;
}

// When its host stalls a virtual machine, processor time can jump by many milliseconds. The file
// `overruns` gets a line with each amount that was burnt beyond the one asked for.
NO_HOOKS static void burn(long ns) {
    long now = cpu_ns(CLOCK_THREAD_CPUTIME_ID), end = now + ns;
    while (now < end) now = cpu_ns(CLOCK_THREAD_CPUTIME_ID);
    if (now - end >= LEAST_OVERRUN_NS) dprintf(overruns, "%ld\n", now - end);
}

NO_HOOKS static void nap(long ns) {
    nanosleep(&(struct timespec){.tv_nsec = ns}, NULL);
}

OWN_FRAME static void works(int ms) {
    burn((long)ms * MS);
}

OWN_FRAME static void sleeps(int ms) {
    nap((long)ms * MS);
}

OWN_FRAME static void tiny(void) {
    __asm__ volatile("");
}

// Its waits end at an entry hook, and not at its exit.
OWN_FRAME static void does_both(void) {
    for (int i = 0; i < 10; i++) {
        burn(4L * MS);
        tiny();
        nap(6L * MS);
        tiny();
    }
}

NO_HOOKS static void in_turn(void) {
    for (int i = 0; i < 10; i++) {
        works(10);
        sleeps(10);
    }
    does_both();
}

static sem_t started;

OWN_FRAME static void *parked(void *unused) {
    sem_post(&started);
    for (;;) pause();
    return unused;
}

NO_HOOKS static void park_threads(void) {
    pthread_t thread;
    for (int i = 0; i < THREADS; i++) pthread_create(&thread, NULL, parked, NULL);
    for (int i = 0; i < THREADS; i++) sem_wait(&started);
}

NO_HOOKS static void exit_beside_parked(void) {
    park_threads();
    works(200);
}

OWN_FRAME static void works_until_killed(void) {
    burn(400L * MS);
    kill(getpid(), SIGINT);
}

NO_HOOKS static void killed_beside_parked(void) {
    signal(SIGINT, SIG_DFL);
    park_threads();
    works_until_killed();
}

NO_HOOKS static void serve(void) {
    park_threads();
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    for (;;) works(1);
}

NO_HOOKS static void sections(void) {
    park_threads();
    callprof_section_begin("busy");
    burn(100L * MS);
    callprof_section_end();
    callprof_section_begin("idle");
    nap(100L * MS);
    callprof_section_end();
}

OWN_FRAME static void skips_its_sleep(void) {
    callprof_disable();
    nap(200L * MS);
    callprof_enable();
    burn(100L * MS);
}

OWN_FRAME static void sleeps_in_a_child(void) {
    burn(100L * MS);
    tiny();
    if (fork() == 0) {
        nap(100L * MS);
        works(50);
        _exit(0);
    }
    wait(NULL);
}

static _Atomic long threads_cpu_ns;

// Prints what the bodies added to threads_cpu_ns. Starting the process is no function's work.
NO_HOOKS static void share_one_processor(void *(*body)(void *), int count) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    pthread_t threads[THREADS];
    for (long i = 0; i < count; i++) pthread_create(&threads[i], NULL, body, (void *)i);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    printf("%ld\n", threads_cpu_ns / MS);
}

OWN_FRAME static void *competes(void *unused) {
    works(100);
    return unused;
}

NO_HOOKS static void crowded(void) {
    share_one_processor(competes, THREADS);
}

// It never enters the kernel by itself, so it is often preempted in a hook that does.
OWN_FRAME static void *competes_in_steps(void *unused) {
    threads_cpu_ns -= cpu_ns(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < 1000; i++) {
        for (volatile int spins = 0; spins < 100000; spins++) {
        }
        tiny();
    }
    threads_cpu_ns += cpu_ns(CLOCK_THREAD_CPUTIME_ID);
    return unused;
}

NO_HOOKS static void crowded_steps(void) {
    share_one_processor(competes_in_steps, THREADS);
}

static sem_t turns[2];

OWN_FRAME static void await_turn(long side) {
    sem_wait(&turns[side]);
}

OWN_FRAME static void *takes_turns(void *own_side) {
    long side = (long)own_side;
    threads_cpu_ns -= cpu_ns(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < HANDOFFS; i++) {
        burn(3000);
        sem_post(&turns[!side]);
        await_turn(side);
    }
    threads_cpu_ns += cpu_ns(CLOCK_THREAD_CPUTIME_ID);
    return NULL;
}

NO_HOOKS static void handoffs(void) {
    share_one_processor(takes_turns, 2);
}

int main(int count, char **words) {
    overruns = open("overruns", O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666);
#define PLAY(name) \
    if (count > 1 && strcmp(words[1], #name) == 0) name()
    PLAY(in_turn);
    PLAY(exit_beside_parked);
    PLAY(killed_beside_parked);
    PLAY(serve);
    PLAY(sections);
    PLAY(skips_its_sleep);
    PLAY(sleeps_in_a_child);
    PLAY(crowded);
    PLAY(crowded_steps);
    PLAY(handoffs);
    return 0;
}
