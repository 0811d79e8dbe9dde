// fail_nth N once|onwards LIBRARY COMMAND...: runs COMMAND with LIBRARY preloaded, and fails the
// Nth system call by which the library's own code asks for memory or disk space. Once COMMAND has
// ended or called exec, writes to the file `requests` how many there were.
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

static long chosen, requests;
static bool onwards;

static bool in_library(pid_t thread, unsigned long address) {
    char line[4096];
    snprintf(line, sizeof line, "/proc/%d/maps", thread);
    FILE *maps = fopen(line, "r");
    bool found = false;
    while (!found && fgets(line, sizeof line, maps)) {
        char *rest = NULL;
        unsigned long start = strtoul(line, &rest, 16);
        found = address >= start && address < strtoul(rest + 1, NULL, 16) &&
                strstr(line, "/libcallprof.so");
    }
    fclose(maps);
    return found;
}

// The library has the kernel write first to each page of the record, by futex.
static bool is_request(unsigned long call) {
    return call == SYS_mmap || call == SYS_mremap || call == SYS_futex || call == SYS_ftruncate;
}

// A call whose number is made invalid fails with ENOSYS, which is also how its entry is told.
static void inspect_call(pid_t thread) {
    struct user_regs_struct registers;
    ptrace(PTRACE_GETREGS, thread, 0, &registers);
    if ((long)registers.rax != -ENOSYS || !is_request(registers.orig_rax)) return;
    if (!in_library(thread, registers.rip)) return;
    requests++;
    if (requests < chosen || (requests > chosen && !onwards)) return;
    registers.orig_rax = -1;
    ptrace(PTRACE_SETREGS, thread, 0, &registers);
}

int main(int argc, char **argv) {
    if (argc < 5) return 2;
    chosen = strtol(argv[1], NULL, 10);
    onwards = strcmp(argv[2], "onwards") == 0;
    pid_t child = fork();
    if (child == 0) {
        setenv("LD_PRELOAD", argv[3], 1);
        if (ptrace(PTRACE_TRACEME, 0, 0, 0) == 0) execv(argv[4], argv + 4);
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ptrace(PTRACE_SETOPTIONS, child, 0, PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC);
    for (int signal = 0; WIFSTOPPED(status); waitpid(child, &status, 0)) {
        bool replaced = status >> 16 == PTRACE_EVENT_EXEC;
        if (WSTOPSIG(status) == (SIGTRAP | 0x80)) inspect_call(child);
        signal = (WSTOPSIG(status) & 0x7f) == SIGTRAP ? 0 : WSTOPSIG(status);
        ptrace(replaced ? PTRACE_DETACH : PTRACE_SYSCALL, child, 0, signal);
    }
    FILE *file = fopen("requests", "w");
    fprintf(file, "%ld\n", requests);
    fclose(file);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
