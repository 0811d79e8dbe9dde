// Takes its time in sleeps, so that a busy machine changes little.
// Usage: naps STEP=MILLISECONDS ..., where STEP is a name in main's table.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void work(int ms) {
    usleep(ms * 1000);
}

static void set_up(int ms) {
    work(ms);
}

static void compile(int ms) {
    work(ms);
}

static void descend(int ms) {
    work(10);
    if (ms > 10) descend(ms - 10);
}

static void *worker(void *ms) {
    work(*(int *)ms);
    return NULL;
}

static void delegate(int ms) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, &ms);
    pthread_join(thread, NULL);
}

// Calls compile in every other run, going by a file that it leaves.
static void sometimes(int ms) {
    if (rmdir("turn") == 0) {
        compile(ms);
    } else {
        mkdir("turn", 0777);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *prefix;
        void (*run)(int ms);
    } steps[] = {{"set_up=", set_up},
                 {"compile=", compile},
                 {"descend=", descend},
                 {"delegate=", delegate},
                 {"sometimes=", sometimes}};
    for (int i = 1; i < argc; i++) {
        for (size_t j = 0; j < sizeof steps / sizeof *steps; j++) {
            size_t length = strlen(steps[j].prefix);
            if (strncmp(argv[i], steps[j].prefix, length) != 0) continue;
            steps[j].run((int)strtol(argv[i] + length, NULL, 10));
        }
    }
}
