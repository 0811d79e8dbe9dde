// Has sites get their shortcuts, and then disturbs the calls. It is for x86-64.
#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

#include "preload/include/callprof.h"
#include "tests/programs/counting/shortcut_steps.h"

// A direct call could get a shortcut of its own, and leave the site without one.
#define CALL_INDIRECTLY(function)                  \
    {                                              \
        void (*volatile pointer)(void) = function; \
        pointer();                                 \
    }

enum { FEWEST_STEPS_IN_SHORTCUT = 9 };

static volatile long worked;
static volatile bool can_unwind;

OWN_FRAME static void work(void) {
    worked++;
}

NO_HOOKS static bool has_shortcut(void (*call)(void)) {
    step_through(call, note_step);
    return steps_in_shortcut >= FEWEST_STEPS_IN_SHORTCUT;
}

// It makes MANY calls, and one more.
NO_HOOKS static bool gets_shortcut(void (*call)(void)) {
    repeat(call);
    return has_shortcut(call);
}

OWN_FRAME static void from_many_places(void) {
    SIXTY_FOUR_TIMES(CALL_INDIRECTLY(work))
    AFTER_CALL();
}

OWN_FRAME static void from_one_place(void) {
    work();
    AFTER_CALL();
}

SCENARIO(a_shortcut_tells_its_callers_apart) {
    REQUIRE(!has_shortcut(work) && gets_shortcut(work));
    for (int i = 0; i < 1000; i++) from_many_places();
    for (int i = 0; i < 7; i++) from_one_place();
    expect("call_lower>work=%d from_many_places>work=64000 from_one_place>work=7", MANY + 2);
}

OWN_FRAME static void other_work(void) {
    worked--;
}

SCENARIO(functions_that_share_a_return_address_have_their_own_counts) {
    REQUIRE(gets_shortcut(work) && gets_shortcut(other_work));
    repeat(work);
    expect("call_lower>work=%d call_lower>other_work=%d", 2 * MANY + 1, MANY + 1);
}

SCENARIO(a_shortcut_counts_nothing_while_recording_is_disabled) {
    REQUIRE(gets_shortcut(work));
    callprof_disable();
    repeat(work);
    callprof_enable();
    repeat(work);
    expect("call_lower>work=%d", 2 * MANY + 1);
}

static void *outermost_address;
static void (*caller_of_work)(void);

NO_HOOKS static void unwind_step(int number, siginfo_t *details, void *context) {
    enum { HANDLER, TRAMPOLINE, INTERRUPTED, ITS_CALLER, NEXT_CALLER };
    note_step(number, details, context);
    if (!can_unwind) return;
    void *addresses[64];
    REQUIRE(addresses[backtrace(addresses, 64) - 1] == outermost_address);
    if (!is_in_shortcut(context)) return;
    REQUIRE(is_early_in(work, addresses[ITS_CALLER]));
    REQUIRE(is_early_in(caller_of_work, addresses[NEXT_CALLER]));
}

// The code that sets the trap flag has no true unwind rule.
NO_HOOKS OWN_FRAME static void work_unwindably(void) {
    can_unwind = true;
    CALL_INDIRECTLY(work)
    can_unwind = false;
}

NO_HOOKS OWN_FRAME static void work_from_a_new_place(void) {
    can_unwind = true;
    CALL_INDIRECTLY(work)
    handled++;
    can_unwind = false;
}

NO_HOOKS static long unwinding_steps(void (*call)(void)) {
    caller_of_work = call;
    step_through(call, unwind_step);
    return steps_in_shortcut;
}

SCENARIO(a_handler_can_unwind_from_any_instruction_of_a_shortcut) {
    void *addresses[64];
    outermost_address = addresses[backtrace(addresses, 64) - 1];
    repeat(work_unwindably);
    long with_slot = unwinding_steps(work_unwindably);
    work_from_a_new_place();
    REQUIRE(with_slot >= FEWEST_STEPS_IN_SHORTCUT);
    REQUIRE(unwinding_steps(work_from_a_new_place) > with_slot);
    expect("work_unwindably>work=%d work_from_a_new_place>work=2", MANY + 1);
}

NO_HOOKS static void work_in_handler(int number, siginfo_t *details, void *context) {
    note_step(number, details, context);
    call_lower(work, 1, false);
    handled++;
}

SCENARIO(a_handler_can_use_the_slot_that_it_interrupted) {
    repeat(work);
    step_through(work, work_in_handler);
    REQUIRE(steps_in_shortcut >= FEWEST_STEPS_IN_SHORTCUT);
    expect("call_lower>work=%ld", MANY + 1 + handled);
}

// A child counts the call that was under way only if it had not yet read the epoch.
SCENARIO(a_handler_can_fork_in_a_shortcut) {
    REQUIRE(gets_shortcut(other_work));
    repeat(work);
    step_through(work, fork_in_shortcut);
    if (is_child) _exit(!gets_shortcut(other_work));
    REQUIRE(handled >= FEWEST_STEPS_IN_SHORTCUT);
    expect("call_lower>work=%d..%ld call_lower>other_work=%ld", MANY + 1, MANY + handled,
           (handled + 1) * (MANY + 1));
}

MORE_THAN_A_ROOM_HOLDS(DEFINE_TINY)
#define CALL_TINY(number) CALL_INDIRECTLY(tiny_##number)

OWN_FRAME static void *call_all(void *unused) {
    for (int i = 0; i < MANY; i++) {
        MORE_THAN_A_ROOM_HOLDS(CALL_TINY)
    }
    return unused;
}

NO_HOOKS static int count_shortcuts(void) {
    int count = 0;
#define CHECK_TINY(number) count += has_shortcut(tiny_##number);
    MORE_THAN_A_ROOM_HOLDS(CHECK_TINY)
    return count;
}

// The calls of `count_shortcuts` are one more of each.
SCENARIO(shortcuts_are_made_under_running_threads) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) REQUIRE(!pthread_create(&threads[i], NULL, call_all, NULL));
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    printf("%d\n", count_shortcuts());
}

// The call of the entry hook begins this far into a block of 16 bytes.
#define DEFINE_WITH_CALL_AT(name, offset)                                                       \
    void name(void);                                                                            \
    __asm__(                                                                                    \
        ".pushsection .text\n.balign 64\n.type " #name ", @function\n" #name                    \
        ":\n.cfi_startproc\npush %rax\n.cfi_adjust_cfa_offset 8\nmov 8(%rsp), %rsi\nlea " #name \
        "(%rip), %rdi\n.org " #name " + 16 + " #offset                                          \
        ", 0x90\ncall __cyg_profile_func_enter@PLT\npop %rax\n.cfi_adjust_cfa_offset -8\n"      \
        "ret\n.cfi_endproc\n.size " #name ", . - " #name "\n.popsection")

DEFINE_WITH_CALL_AT(at_start, 0);
DEFINE_WITH_CALL_AT(at_end, 11);
DEFINE_WITH_CALL_AT(across_early, 12);
DEFINE_WITH_CALL_AT(across_lines, 47);
DEFINE_WITH_CALL_AT(across_late, 12);

NO_HOOKS static void *do_nothing(void *unused) {
    return unused;
}

SCENARIO(a_call_in_two_blocks_of_code_stays_once_there_are_threads) {
    REQUIRE(gets_shortcut(across_early) && gets_shortcut(across_lines));
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, do_nothing, NULL) && !pthread_join(thread, NULL));
    REQUIRE(gets_shortcut(at_start) && gets_shortcut(at_end) && !gets_shortcut(across_late));
    expect("call_lower>across_lines=%d call_lower>at_end=%d call_lower>across_late=%d", MANY + 1,
           MANY + 1, MANY + 1);
}

static int (*plugin_function)(int);

NO_HOOKS static void call_plugin_function(void) {
    REQUIRE(plugin_function(1) == 2);
}

// `called_back` is called by each plug-in in turn, with the same return address.
SCENARIO(plugins_at_one_address_have_their_own_shortcuts_and_counts) {
    static const char *const paths[] = {"./alpha.so", "./omega.so"};
    static const char *const names[] = {"alpha", "omega"};
    int same_addresses = 0;
    for (int turn = 0; turn < 5; turn++) {
        void *library = dlopen(paths[turn % 2], RTLD_NOW);
        REQUIRE(library);
        void *function = dlsym(library, names[turn % 2]);
        same_addresses += function == plugin_function;
        plugin_function = function;
        for (int i = 0; i < 3; i++) repeat(call_plugin_function);
        REQUIRE(has_shortcut(call_plugin_function) && !dlclose(library));
    }
    REQUIRE(same_addresses > 0);
    int calls = 3 * MANY + 1;
    expect("call_plugin_function>alpha=%d call_plugin_function>omega=%d", 3 * calls, 2 * calls);
    expect("alpha>called_back=%d omega>called_back=%d", 3 * calls, 2 * calls);
}

OWN_FRAME int called_back(int value);
int called_back(int value) {
    AFTER_CALL();
    return value;
}

SCENARIO(no_shortcut_is_made) {
    REQUIRE(!gets_shortcut(work));
    expect("call_lower>work=%d", MANY + 1);
}

static jmp_buf after_fiber;

OWN_FRAME static void first_fiber(void) {
    longjmp(after_fiber, 1);
}

OWN_FRAME static void second_fiber(void) {
    longjmp(after_fiber, 2);
}

NO_HOOKS OWN_FRAME static void enter_fiber(void (*body)(void)) {
    static _Alignas(16) char stack[64 * 1024];
    if (setjmp(after_fiber)) return;
    __asm__ volatile("mov %0, %%rsp; push $0; jmp *%1"
                     :
                     : "r"(stack + sizeof stack), "r"(body)
                     : "memory");
}

SCENARIO(functions_with_a_null_return_address_have_their_own_counts) {
    for (int i = 0; i < MANY; i++) {
        enter_fiber(first_fiber);
        enter_fiber(second_fiber);
    }
    expect("*>first_fiber=%d *>second_fiber=%d", MANY, MANY);
}

// An emulator may keep its guest's memory there.
SCENARIO(the_memory_below_a_program_at_a_fixed_address_stays_free) {
    enum { LOWEST = 0x10000, PROGRAM_START = 0x400000 };
    REQUIRE(gets_shortcut(work));
    REQUIRE(mmap((void *)LOWEST, PROGRAM_START - LOWEST, PROT_NONE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == (void *)LOWEST);
    REQUIRE(sbrk(1 << 26) != (void *)-1);
    expect("call_lower>work=%d", MANY + 1);
}

// The sampler reads the shortcut from this process, and may be some way behind.
SCENARIO(a_handler_is_sampled_above_each_instruction_of_a_shortcut) {
    REQUIRE(gets_shortcut(work));
    step_through(work, spin_in_shortcut);
    sleep(1);
}

SCENARIO(samples_in_a_shortcut_are_left_out) {
    for (clock_t end = clock() + CLOCKS_PER_SEC / 3; clock() < end;) {
        for (int i = 0; i < 1000; i++) from_many_places();
    }
    REQUIRE(has_shortcut(work));
}
