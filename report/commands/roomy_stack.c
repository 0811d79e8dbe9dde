// Calls a function on a stack of the usual size. libdw and the demangler need far more than some
// limits allow, and `ulimit -s` lowers the hard limit too, so raising it is no way out.
#include "report/commands/roomy_stack.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

enum { USUAL_STACK_SIZE = 8 << 20, GUARD_SIZE = 1 << 20 };

static struct {
    int (*work)(int argc, char **argv);
    int argc;
    char **argv;
    int result;
    ucontext_t caller, callee;
} call;

static void make_call(void) {
    call.result = call.work(call.argc, call.argv);
    // The switch back restores this mask, which must not let through what the work held back.
    sigprocmask(SIG_BLOCK, NULL, &call.caller.uc_sigmask);
}

int roomy_stack_call(int (*work)(int argc, char **argv), int argc, char **argv) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_STACK, &limit);
    if (limit.rlim_cur >= USUAL_STACK_SIZE) return work(argc, argv);
    char *stack = mmap(NULL, GUARD_SIZE + USUAL_STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (stack == MAP_FAILED) return work(argc, argv);
    mprotect(stack, GUARD_SIZE, PROT_NONE);

    call.work = work;
    call.argc = argc;
    call.argv = argv;
    getcontext(&call.callee);
    call.callee.uc_stack = (stack_t){.ss_sp = stack + GUARD_SIZE, .ss_size = USUAL_STACK_SIZE};
    call.callee.uc_link = &call.caller;
    makecontext(&call.callee, make_call, 0);
    swapcontext(&call.caller, &call.callee);
    return call.result;
}
