// Saves its registers, stack and modules from inside a callback, as the preload does.
// Usage: saves_stack qsort|thread|exit|signal|bare
#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PIECE_SIZE = 64, PIECES = 256 };

static int print_module(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    (void)context;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        unsigned long start = module->dlpi_addr + segment->p_vaddr;
        printf("%lx %lx %lx %s\n", module->dlpi_addr, start, start + segment->p_memsz,
               *module->dlpi_name ? module->dlpi_name : "program");
    }
    return 0;
}

// Reading in pieces stops at the stack's end instead of failing.
static void write_stack(char *sp) {
    static char bytes[PIECES * PIECE_SIZE];
    static struct iovec pieces[PIECES];
    for (int i = 0; i < PIECES; i++) pieces[i] = (struct iovec){sp + i * PIECE_SIZE, PIECE_SIZE};
    struct iovec whole = {bytes, sizeof bytes};
    ssize_t size = process_vm_readv(getpid(), &whole, 1, pieces, PIECES, 0);
    FILE *file = fopen("stack", "wb");
    if (size < 0 || !file || fwrite(bytes, 1, size, file) != (size_t)size || fclose(file)) abort();
}

// Saves the caller's frame as it will be when this function returns, and ends the program.
__attribute__((noinline, noreturn)) static void save(void) {
    void **frame = __builtin_frame_address(0);
    char *sp = __builtin_dwarf_cfa();
    printf("%p %p %p\n", __builtin_return_address(0), (void *)sp, frame[0]);
    dl_iterate_phdr(print_module, NULL);
    write_stack(sp);
    fflush(stdout);
    _exit(0);
}

static int compare(const void *left, const void *right) {
    (void)left;
    (void)right;
    save();
}

static void *work(void *argument) {
    (void)argument;
    save();
}

static void clean_up(void) {
    save();
}

static void handle(int number) {
    (void)number;
    save();
}

// In no_tables.c.
void call_without_tables(void (*callback)(void));

int main(int count, char **arguments) {
    const char *way = arguments[count - 1];
    int numbers[] = {2, 1};
    pthread_t thread;
    if (strcmp(way, "qsort") == 0) qsort(numbers, 2, sizeof *numbers, compare);
    if (strcmp(way, "thread") == 0 && pthread_create(&thread, NULL, work, NULL) == 0) pause();
    if (strcmp(way, "exit") == 0 && atexit(clean_up) == 0) exit(1);
    if (strcmp(way, "signal") == 0 && signal(SIGUSR1, handle) != SIG_ERR) raise(SIGUSR1);
    if (strcmp(way, "bare") == 0) call_without_tables(clean_up);
    return 1;
}
