// A toy server for docs/slow-calls.md. It answers a million requests from a table, and one of them
// has to wait while another thread saves that table.
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

// A real server's functions are too large, or too far apart, to be inlined.
#define SEPARATE __attribute__((noinline))

enum { REQUESTS = 1000000, SAVE_AFTER = 700000, KEYS = 1024, SAVE_MS = 50 };

static uint32_t table[KEYS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t save_wanted, save_begun;

SEPARATE static uint32_t scramble(uint32_t value, int rounds) {
    for (int i = 0; i < rounds; i++) value = (value ^ value >> 15) * 0x2c1b3c6dU + 1;
    return value;
}

SEPARATE static uint32_t parse_request(uint32_t request) {
    return scramble(request, 200) % KEYS;
}

SEPARATE static void lock_table(void) {
    pthread_mutex_lock(&table_lock);
}

SEPARATE static uint32_t look_up(uint32_t key) {
    lock_table();
    uint32_t value = table[key]++;
    pthread_mutex_unlock(&table_lock);
    return value;
}

SEPARATE static uint32_t handle_request(uint32_t request) {
    return scramble(look_up(parse_request(request)), 300);
}

// A sleep stands for a slow disk.
SEPARATE static void write_to_disk(void) {
    nanosleep(&(struct timespec){.tv_nsec = SAVE_MS * 1000000L}, NULL);
}

SEPARATE static void *save_table(void *unused) {
    sem_wait(&save_wanted);
    pthread_mutex_lock(&table_lock);
    sem_post(&save_begun);
    write_to_disk();
    pthread_mutex_unlock(&table_lock);
    return unused;
}

SEPARATE static uint32_t serve(void) {
    uint32_t checksum = 0;
    for (uint32_t request = 0; request < REQUESTS; request++) {
        if (request == SAVE_AFTER) {
            sem_post(&save_wanted);
            sem_wait(&save_begun);
        }
        checksum += handle_request(request);
    }
    return checksum;
}

int main(void) {
    pthread_t saver;
    sem_init(&save_wanted, 0, 0);
    sem_init(&save_begun, 0, 0);
    if (pthread_create(&saver, NULL, save_table, NULL) != 0) return 1;
    printf("%d requests, checksum %u\n", REQUESTS, serve());
    return pthread_join(saver, NULL);
}
