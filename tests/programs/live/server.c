// Obeys one-letter requests from standard input, and answers each with an empty line.
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "preload/include/callprof.h"

#define OWN_FRAME __attribute__((noinline))

static volatile long progress;
static sem_t spinning;

OWN_FRAME static void leaf(void) {
    progress++;
}

OWN_FRAME static void warm_up(void) {
    CALLPROF_PHASE("warm_up");
    for (int i = 0; i < 20000000; i++) progress++;
}

OWN_FRAME static void serve(void) {
    CALLPROF_PHASE("serve");
    for (int i = 0; i < 5; i++) leaf();
}

OWN_FRAME static void *visit(void *unused) {
    leaf();
    return unused;
}

// However busy the machine, it has had 2 ms of a processor by the time that the request is
// answered.
OWN_FRAME static void *spin(void *unused) {
    for (struct timespec used = {0}; used.tv_nsec < 2000000;) {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    }
    sem_post(&spinning);
    while (progress >= 0) progress++;
    return unused;
}

OWN_FRAME static void descend(int depth) {
    if (depth > 0) descend(depth - 1);
    leaf();
}

// Each thread that stays adds its stack of open calls to the record.
OWN_FRAME static void *dive_and_stay(void *unused) {
    descend(20000);
    pause();
    return unused;
}

OWN_FRAME static void *multiply(void *unused) {
    pthread_t thread;
    for (int i = 0; i < 100; i++) {
        pthread_create(&thread, NULL, dive_and_stay, NULL);
        usleep(2000);
    }
    return unused;
}

OWN_FRAME static void jump(jmp_buf landing) {
    longjmp(landing, 1);
}

OWN_FRAME static void recover(void) {
    jmp_buf landing;
    if (!setjmp(landing)) jump(landing);
}

OWN_FRAME static int await_request(void) {
    puts("");
    fflush(stdout);
    return getchar();
}

static void obey(int request) {
    pthread_t thread;
    switch (request) {
    case 's':
        serve();
        break;
    case 'v':
        if (pthread_create(&thread, NULL, visit, NULL) == 0) pthread_join(thread, NULL);
        break;
    case 'l':
        leaf();
        break;
    case 'j':
        recover();
        break;
    case 'b':
        if (pthread_create(&thread, NULL, spin, NULL) == 0) sem_wait(&spinning);
        break;
    case 'g':
        pthread_create(&thread, NULL, multiply, NULL);
        break;
    case 'x':
        puts("");
        fflush(stdout);
        pthread_exit(NULL);
    case ']':
        callprof_section_end();
        break;
    default:
        callprof_section_begin("section_%c", request);
    }
}

int main(void) {
    sem_init(&spinning, 0, 0);
    warm_up();
    for (int request; (request = await_request()) != EOF;) obey(request);
    return 0;
}
