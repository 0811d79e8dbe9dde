// Ordinary calls, in the shapes that a compiler gives them.
#include <alloca.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>

#include "tests/programs/scenarios/scenario.h"

static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

SCENARIO(recursion_is_counted) {
    REQUIRE(fibonacci(20) == 6765);
    expect(">@=1 @>fibonacci=1 fibonacci>fibonacci=21890 repairs=0");
}

static INLINED void inner(void) {
    leaf();
}

static INLINED void outer(void) {
    inner();
    inner();
}

SCENARIO(inlined_calls_keep_their_callers) {
    for (int i = 0; i < 5; i++) outer();
    expect("@>outer=5 outer>inner=10 inner>leaf=10 repairs=0");
}

OWN_FRAME static void descend(int depth) {
    if (depth > 1) descend(depth - 1);
}

SCENARIO(depth_has_no_small_cap) {
    descend(100000);
    expect("@>descend=1 descend>descend=99999 repairs=0");
}

OWN_FRAME static void grow_frame(size_t size) {
    leaf();
    use(alloca(size));
    outer();
}

OWN_FRAME static void realign_frame(size_t size) {
    _Alignas(256) char aligned[256];
    use(aligned);
    use(alloca(size));
    grow_frame(size);
}

OWN_FRAME static void only_realign(void) {
    _Alignas(256) char aligned[256];
    use(aligned);
    outer();
}

NO_HOOKS OWN_FRAME static void realign_from_lower(size_t distance) {
    use(alloca(distance));
    only_realign();
    use(NULL);
}

// Realignment gives calls with different frame addresses the same stack pointer.
SCENARIO(calls_that_differ_only_in_their_frame_pointer_are_told_apart) {
    for (size_t i = 0; i < 64; i++) realign_from_lower(1 + i % 32 * 16);
    expect("@>only_realign=64 only_realign>outer=64 inner>leaf=128 repairs=0");
}

SCENARIO(alloca_and_realignment_keep_callers) {
    for (size_t i = 0; i < 20; i++) realign_frame(1 + i * i * 100);
    expect("@>realign_frame=20 realign_frame>grow_frame=20 grow_frame>outer=20");
    expect("grow_frame>leaf=20 inner>leaf=40 repairs=0");
}

static volatile int rarely, sink;

#define BULK(text) (sink += snprintf(buffer, sizeof buffer, text "%d", sink))

// At -O2, gcc inlines the test into each caller. The rest becomes `split_in_two.part.0`, which ends
// by jumping to the exit hook.
__attribute__((visibility("hidden"))) void split_in_two(void);
void split_in_two(void) {
    if (__builtin_expect(rarely, 1)) return;
    char buffer[64];
    for (int i = 0; i < 4; i++) {
        BULK("a");
        BULK("b");
        BULK("c");
        BULK("d");
    }
}

OWN_FRAME static void call_split(void) {
    split_in_two();
    leaf();
}

OWN_FRAME static void call_split_lower(size_t size) {
    use(alloca(size));
    split_in_two();
    outer();
}

SCENARIO(a_function_that_the_compiler_split_ends_where_its_part_does) {
    for (int i = 0; i < 20; i++) {
        rarely = i % 2;
        call_split();
        call_split_lower(1 + i * 16);
    }
    expect("call_split>split_in_two=20 call_split_lower>split_in_two=20 call_split>leaf=20");
    expect("call_split_lower>outer=20 inner>leaf=40 repairs=0");
}

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

SCENARIO(a_callback_belongs_to_the_nearest_instrumented_caller) {
    int pair[] = {2, 1};
    for (int i = 0; i < 10; i++) qsort(pair, 2, sizeof *pair, compare);
    expect("@>compare=10 repairs=0");
}

__attribute__((constructor)) static void construct(void) {}
__attribute__((destructor)) static void destruct(void) {}
static void at_exit(void) {}

SCENARIO(constructors_destructors_and_exit_handlers_count) {
    atexit(at_exit);
    expect(">construct=1 >at_exit=1 >destruct=1");
}

static void (*resolve_indirect(void))(void) {
    return leaf;
}
void indirect(void) __attribute__((ifunc("resolve_indirect")));

SCENARIO(an_instrumented_ifunc_resolver_does_no_harm) {
    indirect();
    expect("@>leaf=1");
}

SCENARIO(errno_descriptors_and_signals_are_untouched) {
    errno = EDOM;
    descend(5000);
    REQUIRE(errno == EDOM);
    for (int descriptor = 3; descriptor < 256; descriptor++)
        REQUIRE(fcntl(descriptor, F_GETFD) < 0);
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        REQUIRE(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
        REQUIRE(!sigismember(&blocked, number));
    }
    expect("@>descend=1 descend>descend=4999");
}
