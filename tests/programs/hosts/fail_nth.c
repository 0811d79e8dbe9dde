// fail_nth N once|onwards LIBRARY COMMAND...: runs COMMAND with LIBRARY preloaded, and fails the
// Nth system call by which the library's own code asks for memory or disk space. Once COMMAND has
// ended, writes to the file `requests` how many there were.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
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

// Stopping at every system call would take far longer. The library has the kernel write first to
// each page of the record, by futex.
static bool stop_at_requests(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mremap, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_futex, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ftruncate, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

// A call whose number is made invalid fails with ENOSYS.
static void inspect_request(pid_t thread) {
    struct user_regs_struct registers;
    ptrace(PTRACE_GETREGS, thread, 0, &registers);
    if (!in_library(thread, registers.rip)) return;
    requests++;
    if (requests < chosen || (requests > chosen && !onwards)) return;
    registers.orig_rax = -1;
    ptrace(PTRACE_SETREGS, thread, 0, &registers);
}

// The filter outlives the command, so whatever that starts must be traced too.
static int follow(pid_t child) {
    int status = 0;
    waitpid(child, &status, 0);
    ptrace(PTRACE_SETOPTIONS, child, 0,
           PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
               PTRACE_O_TRACECLONE);
    for (pid_t thread = child; thread != child || WIFSTOPPED(status);) {
        if (status >> 16 == PTRACE_EVENT_SECCOMP) inspect_request(thread);
        bool is_for_tracer = WSTOPSIG(status) == SIGTRAP || WSTOPSIG(status) == SIGSTOP;
        if (WIFSTOPPED(status))
            ptrace(PTRACE_CONT, thread, 0, is_for_tracer ? 0 : WSTOPSIG(status));
        thread = waitpid(-1, &status, __WALL);
    }
    return status;
}

int main(int argc, char **argv) {
    if (argc < 5) return 2;
    chosen = strtol(argv[1], NULL, 10);
    onwards = strcmp(argv[2], "onwards") == 0;
    pid_t child = fork();
    if (child == 0) {
        setenv("LD_PRELOAD", argv[3], 1);
        if (ptrace(PTRACE_TRACEME, 0, 0, 0) == 0 && stop_at_requests()) execv(argv[4], argv + 4);
        _exit(127);
    }
    int status = follow(child);
    FILE *file = fopen("requests", "w");
    fprintf(file, "%ld\n", requests);
    fclose(file);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
