// Calls one short function a great many times, and then says whether its own code has changed.
// Arguments, in any order: `threads`, `refuse` (forbids changing code), `writable`, `fork`.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_HOOKS __attribute__((no_instrument_function))
#define OWN_FRAME __attribute__((noinline))

enum { ROUNDS = 50, CALLS_PER_ROUND = 20000, THREADS = 4 };

extern char etext[];
static __thread volatile unsigned long state;

OWN_FRAME static void rare(void) {
    state++;
}

// With no result, so that an optimizing compiler ends it with a jump to the exit hook.
OWN_FRAME static void hot(int step) {
    state = state * 31 + step;
    if (step == 0) rare();
}

OWN_FRAME static void one_round(void) {
    for (int step = 0; step < CALLS_PER_ROUND; step++) hot(step);
}

OWN_FRAME static void *work(void *unused) {
    for (int round = 0; round < ROUNDS; round++) one_round();
    return unused;
}

NO_HOOKS static void refuse_writable_code(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        abort();
}

NO_HOOKS static char *page_of_hot(void) {
    return (char *)((size_t)hot & ~(size_t)(getpagesize() - 1));
}

// Reading a byte back into its own place fails exactly when the page is read-only.
NO_HOOKS static int code_is_writable(void) {
    int ends[2];
    if (pipe(ends) || write(ends[1], page_of_hot(), 1) != 1) abort();
    return read(ends[0], page_of_hot(), 1) == 1;
}

NO_HOOKS static void work_in_threads(void) {
    pthread_t threads[THREADS - 1];
    for (int i = 0; i < THREADS - 1; i++) pthread_create(&threads[i], NULL, work, NULL);
    work(NULL);
    for (int i = 0; i < THREADS - 1; i++) pthread_join(threads[i], NULL);
}

NO_HOOKS static int given(char **words, const char *word) {
    while (*++words) {
        if (strcmp(*words, word) == 0) return 1;
    }
    return 0;
}

NO_HOOKS int main(int count, char **words) {
    (void)count;
    size_t size = etext - page_of_hot();
    char *before = memcpy(malloc(size), page_of_hot(), size);
    if (given(words, "refuse")) refuse_writable_code();
    if (given(words, "writable")) mprotect(page_of_hot(), size, PROT_READ | PROT_WRITE | PROT_EXEC);
    if (given(words, "threads")) {
        work_in_threads();
    } else {
        work(NULL);
    }
    if (given(words, "fork")) {
        if (fork() == 0) exit(work(NULL) != NULL);
        wait(NULL);
    }
    int changed = 0;
    for (size_t i = 0; i < size; i++) changed += before[i] != page_of_hot()[i];
    printf("%lu %s %s\n", state, changed ? "patched" : "intact",
           code_is_writable() ? "writable" : "read-only");
    fprintf(stderr, "%d bytes changed\n", changed);
    free(before);
}
