// Spends known amounts of processor time on stacks of many shapes. The first argument picks one.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "preload/include/callprof.h"

#define NO_HOOKS __attribute__((no_instrument_function))
#define IN_CALLER NO_HOOKS __attribute__((always_inline)) inline
// The statement after each call keeps it from becoming a jump.
#define OWN_FRAME __attribute__((noinline))
#define AFTER_CALL() __asm__ volatile("")

enum { MS = 1000 * 1000, MANY = 300 };

NO_HOOKS static long cpu_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000 * MS + time.tv_nsec;
}

NO_HOOKS static long cpu_ms(void) {
    return cpu_ns() / MS;
}

IN_CALLER static void burn(int ms) {
    for (long end = cpu_ms() + ms; cpu_ms() < end;) {
        for (int i = 0; i < 200000; i++) __asm__ volatile("");  // the hot line
    }
}

OWN_FRAME static void light(void) {
    burn(50);
}

OWN_FRAME static void heavy(void) {
    burn(150);
}

OWN_FRAME static void moment(void) {
    burn(3);
}

OWN_FRAME static void brief(void) {
    AFTER_CALL();
}

OWN_FRAME static void stages(void) {
    light();
    heavy();
    for (int i = 0; i < 3; i++) brief();
    AFTER_CALL();
}

OWN_FRAME static void odd(int depth);

// NOLINTNEXTLINE(misc-no-recursion)
OWN_FRAME static void even(int depth) {
    if (depth) odd(depth - 1);
    if (!depth) heavy();
    AFTER_CALL();
}

// NOLINTNEXTLINE(misc-no-recursion)
OWN_FRAME static void odd(int depth) {
    even(depth - 1);
    AFTER_CALL();
}

NO_HOOKS static void recursion(void) {
    even(10);
}

NO_HOOKS static void too_deep(void) {
    even(20000);
}

OWN_FRAME static void handler(int number) {
    (void)number;
    heavy();
    AFTER_CALL();
}

OWN_FRAME static void interrupted(void) {
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
    AFTER_CALL();
}

OWN_FRAME static void reads_the_clock(void) {
    struct timespec time;
    for (long end = cpu_ms() + 100; cpu_ms() < end;) {
        for (int i = 0; i < 5000; i++) clock_gettime(CLOCK_MONOTONIC, &time);
    }
}

OWN_FRAME static void reads_zeros(void) {
    static char buffer[1 << 20];
    int zeros = open("/dev/zero", O_RDONLY);
    for (long end = cpu_ms() + 150; cpu_ms() < end && read(zeros, buffer, sizeof buffer) > 0;) {
    }
    light();
    AFTER_CALL();
}

__attribute__((always_inline)) inline static void inlined(void) {
    burn(100);
}

OWN_FRAME static void inlines(void) {
    inlined();
    burn(50);
}

OWN_FRAME static void tiny_calls(void) {
    for (long end = cpu_ms() + 150; cpu_ms() < end;) {
        for (int i = 0; i < 20000; i++) brief();
    }
}

OWN_FRAME static void *worker(void *unused) {
    pthread_setname_np(pthread_self(), "worker");
    light();
    return unused;
}

// Shared with children.
static struct {
    _Atomic long inside_ns, whole_ns;  // of the function, and of the threads that ran it
} * short_lives;

OWN_FRAME static void *short_lived(void *unused) {
    long start_ns = cpu_ns();
    burn(2);
    long end_ns = cpu_ns();
    short_lives->inside_ns += end_ns - start_ns;
    short_lives->whole_ns += end_ns;
    return unused;
}

NO_HOOKS static void print_short_lived_ms(void (*start_them)(void)) {
    short_lives =
        mmap(NULL, sizeof *short_lives, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    start_them();
    printf("%ld %ld\n", short_lives->inside_ns / MS, short_lives->whole_ns / MS);
}

NO_HOOKS static void run_threads(void *(*body)(void *), int count) {
    pthread_t threads[MANY];
    for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, body, NULL);
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

NO_HOOKS static void two_threads(void) {
    run_threads(worker, 2);
}

NO_HOOKS static void start_many_threads(void) {
    run_threads(short_lived, MANY);
}

NO_HOOKS static void many_threads(void) {
    print_short_lived_ms(start_many_threads);
}

OWN_FRAME static void *fleeting(void *unused) {
    for (int i = 0; i < 400000; i++) __asm__ volatile("");
    return unused;
}

NO_HOOKS static void fleeting_threads(void) {
    for (int i = 0; i < 6000; i++) run_threads(fleeting, 1);
    printf("%ld\n", clock() / (CLOCKS_PER_SEC / 1000));
}

NO_HOOKS static void start_many_children(void) {
    for (int i = 0; i < MANY / 3; i++) {
        if (fork() == 0) _exit(short_lived(NULL) != NULL);
        wait(NULL);
    }
}

NO_HOOKS static void many_children(void) {
    print_short_lived_ms(start_many_children);
}

NO_HOOKS static void fork_and_exec(void) {
    if (fork() == 0) {
        light();
        execl("./app", "./app", "heavy", NULL);
    }
    wait(NULL);
}

NO_HOOKS static void sections(void) {
    callprof_section_begin("first");
    light();
    callprof_section_end();
    callprof_disable();
    stages();
    callprof_enable();
    callprof_section_begin("second");
    heavy();
    callprof_section_end();
}

OWN_FRAME static void sleeps(int ms) {
    nanosleep(&(struct timespec){.tv_nsec = (long)ms * MS}, NULL);
    AFTER_CALL();
}

OWN_FRAME static void dozes(void) {
    for (int i = 0; i < 400; i++) nanosleep(&(struct timespec){.tv_nsec = MS / 2}, NULL);
}

OWN_FRAME static void waits(void) {
    sleeps(300);
    dozes();
    light();
    AFTER_CALL();
}

#ifndef STATIC
// Each library is deleted while it is loaded, and the second takes the first one's addresses.
OWN_FRAME static void plugins(void) {
    static const char *const paths[] = {"./one.so", "./two.so"};
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(paths[i], RTLD_NOW);
        void (*work)(void) = (void (*)(void))dlsym(library, "heavy_in_library");
        work();
        unlink(paths[i]);
        work();
        dlclose(library);
    }
}

void heavy_in_library(void);
void heavy_in_library(void) {
    burn(50);
}
#endif

NO_HOOKS static void serve(void) {
    heavy();
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    for (;;) light();
}

NO_HOOKS static void kills_its_launcher(void) {
    stages();
    kill(getppid(), SIGKILL);
}

// More samples come than a buffer holds. Each processor has one, so it stays on the same.
NO_HOOKS static void stops_its_launcher(void) {
    cpu_set_t processors;
    CPU_ZERO(&processors);
    CPU_SET(sched_getcpu(), &processors);
    sched_setaffinity(0, sizeof processors, &processors);
    light();
    kill(getppid(), SIGSTOP);
    for (int i = 0; i < 4; i++) heavy();
    kill(getppid(), SIGCONT);
    sleeps(300);
    light();
}

int main(int count, char **words) {
#define PLAY(name) \
    if (count > 1 && strcmp(words[1], #name) == 0) name()
    PLAY(heavy);
    PLAY(moment);
    PLAY(stages);
    PLAY(recursion);
    PLAY(too_deep);
    PLAY(interrupted);
    PLAY(reads_the_clock);
    PLAY(reads_zeros);
    PLAY(inlines);
    PLAY(tiny_calls);
    PLAY(two_threads);
    PLAY(many_threads);
    PLAY(fleeting_threads);
    PLAY(many_children);
    PLAY(fork_and_exec);
    PLAY(sections);
    PLAY(waits);
    PLAY(serve);
    PLAY(kills_its_launcher);
    PLAY(stops_its_launcher);
#ifndef STATIC
    PLAY(plugins);
#endif
    return 0;
}
