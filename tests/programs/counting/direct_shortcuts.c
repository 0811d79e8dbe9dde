// Has direct calls get shortcuts of their own, and then disturbs them. It is for x86-64, and gcc's
// hooks after inlining.
#include <execinfo.h>
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "preload/include/callprof.h"
#include "tests/programs/counting/shortcut_steps.h"

enum { FEWEST_STEPS_IN_DIRECT_SHORTCUT = 8, ENDBR64_SIZE = 4, FIRST_OF_ENDBR64 = 0xf3 };

static volatile long worked;
static volatile bool has_entered_at_start;
static const void *watched_function;

OWN_FRAME static void work(void) {
    worked++;
}

NO_HOOKS OWN_FRAME static void call_work(void) {
    work();
    AFTER_CALL();
}

NO_HOOKS static void watch_step(int number, siginfo_t *details, void *context) {
    note_step(number, details, context);
    const ucontext_t *interrupted = context;
    has_entered_at_start |= (void *)interrupted->uc_mcontext.gregs[REG_RIP] == watched_function;
}

// It makes one call.
NO_HOOKS static bool skips_hook(void (*caller)(void), const void *function) {
    watched_function = function;
    has_entered_at_start = false;
    step_through(caller, watch_step);
    return steps_in_shortcut >= FEWEST_STEPS_IN_DIRECT_SHORTCUT && !has_entered_at_start;
}

// It makes MANY calls, and one more.
NO_HOOKS static bool comes_to_skip_hook(void (*caller)(void), const void *function) {
    repeat(caller);
    return skips_hook(caller, function);
}

NO_HOOKS OWN_FRAME static void call_work_too(void) {
    work();
    AFTER_CALL();
}

SCENARIO(only_the_frequent_caller_skips_the_hook) {
    REQUIRE(!skips_hook(call_work, work) && comes_to_skip_hook(call_work, work));
    REQUIRE(!skips_hook(call_work_too, work) && !skips_hook(work, work));
    REQUIRE(worked == MANY + 4);
    expect("call_work>work=%d call_work_too>work=1 call_lower>work=1", MANY + 2);
}

enum { FREQUENT_PLACE, NEIGHBOUR, RARE_NEIGHBOUR };
static int chosen_place;

NO_HOOKS OWN_FRAME __attribute__((aligned(4096))) static void call_from_chosen_place(void) {
#define PLACE(number)                   \
    if (chosen_place == (number)) {     \
        work();                         \
        __asm__ volatile("# " #number); \
    }
    PLACE(FREQUENT_PLACE) PLACE(NEIGHBOUR) PLACE(RARE_NEIGHBOUR)
}

NO_HOOKS OWN_FRAME __attribute__((aligned(4096))) static void call_from_far_place(void) {
    work();
    AFTER_CALL();
}

NO_HOOKS static bool has_writable_code(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps);
    bool is_found = false;
    for (char line[4096]; fgets(line, sizeof line, maps);)
        is_found |= strstr(line, " rwxp ") != NULL;
    fclose(maps);
    return is_found;
}

SCENARIO(calls_in_the_same_page_get_their_shortcuts_sooner) {
    enum { SOME = 1000, FEW = 200 };
    for (int i = 0; i < SOME; i++) call_from_far_place();
    chosen_place = NEIGHBOUR;
    for (int i = 0; i < SOME; i++) call_from_chosen_place();
    REQUIRE(!skips_hook(call_from_chosen_place, work));
    chosen_place = RARE_NEIGHBOUR;
    for (int i = 0; i < FEW; i++) call_from_chosen_place();

    chosen_place = FREQUENT_PLACE;
    REQUIRE(comes_to_skip_hook(call_from_chosen_place, work) && !has_writable_code());
    chosen_place = NEIGHBOUR;
    REQUIRE(skips_hook(call_from_chosen_place, work));
    chosen_place = RARE_NEIGHBOUR;
    REQUIRE(!skips_hook(call_from_chosen_place, work) && !skips_hook(call_from_far_place, work));
    expect("call_from_chosen_place>work=%d call_from_far_place>work=%d", MANY + SOME + FEW + 4,
           SOME + 1);
}

SCENARIO(a_direct_shortcut_outlasts_the_making_of_its_sites) {
    REQUIRE(comes_to_skip_hook(call_work, work));
    REQUIRE(!comes_to_skip_hook(work, work) && steps_in_shortcut > 0 && !has_writable_code());
    REQUIRE(comes_to_skip_hook(call_work, work) && comes_to_skip_hook(call_work_too, work));
    expect("call_work>work=%d call_work_too>work=%d call_lower>work=%d", 2 * (MANY + 1), MANY + 1,
           MANY + 1);
}

SCENARIO(a_direct_shortcut_counts_only_while_recording_is_enabled) {
    REQUIRE(comes_to_skip_hook(call_work, work));
    callprof_disable();
    repeat(call_work);
    callprof_enable();
    REQUIRE(skips_hook(call_work, work) && worked == 2 * MANY + 2);
    expect("call_work>work=%d", MANY + 2);
}

SCENARIO(a_direct_shortcut_is_used_again_after_a_library_is_unloaded) {
    REQUIRE(comes_to_skip_hook(call_work, work));
    void *library = dlopen("libm.so.6", RTLD_NOW);
    REQUIRE(library && !dlclose(library));
    REQUIRE(!skips_hook(call_work, work) && skips_hook(call_work, work));
    expect("call_work>work=%d", MANY + 3);
}

// It has registers to spare, in which its mock expects arguments.
OWN_FRAME long mocked(long first, long second, long third, long fourth) {
    (void)second, (void)third, (void)fourth;
    __asm__ volatile("mov $0, %%ecx; mov $0, %%edx; mov $0, %%eax" : : : "rax", "rcx", "rdx");
    return first;
}

OWN_FRAME long mock(long first, long second, long third, long fourth) {
    return first + second + third + fourth;
}

enum { MOCKS_RESULT = 4321 };

NO_HOOKS OWN_FRAME static void call_mocked(void) {
    worked = mocked(1, 20, 300, 4000);
}

// No function of the C library tells the profiler of this.
NO_HOOKS static void write_code(uint8_t *code, const void *bytes, size_t size) {
    uintptr_t page = (uintptr_t)code & -(uintptr_t)getpagesize();
    size_t length = (uintptr_t)code + size - page;
    REQUIRE(!syscall(SYS_mprotect, page, length, PROT_READ | PROT_WRITE | PROT_EXEC));
    memcpy(code, bytes, size);
}

NO_HOOKS static void call_with_patch(uint8_t *code, const void *patch, size_t size, long result) {
    uint8_t original[16];
    memcpy(original, code, size);
    write_code(code, patch, size);
    repeat(call_mocked);
    REQUIRE(worked == result);
    write_code(code, original, size);
    REQUIRE(skips_hook(call_mocked, mocked) && worked == 1);
}

NO_HOOKS static void call_with_near_jump_at(uint8_t *code) {
    struct __attribute__((packed)) {
        uint8_t jump;
        int32_t distance;
    } patch = {0xe9, (int32_t)((uint8_t *)mock - (code + sizeof patch))};
    call_with_patch(code, &patch, sizeof patch, MOCKS_RESULT);
}

NO_HOOKS static void call_with_each_kind_of_mock(void) {
    uint8_t *code = (uint8_t *)mocked;
    struct __attribute__((packed)) {
        uint8_t move_to_rax[2];
        void *target;
        uint8_t jump_to_rax[2];
    } far_jump = {{0x48, 0xb8}, mock, {0xff, 0xe0}};
    call_with_patch(code, &far_jump, sizeof far_jump, MOCKS_RESULT);
    const uint8_t return_0[] = {0x31, 0xc0, 0xc3};
    call_with_patch(code, return_0, sizeof return_0, 0);
    call_with_near_jump_at(code);
    call_with_near_jump_at(code + (*code == FIRST_OF_ENDBR64 ? ENDBR64_SIZE : 0));
}

SCENARIO(a_mock_takes_over_from_a_direct_shortcut) {
    REQUIRE(comes_to_skip_hook(call_mocked, mocked));
    call_with_each_kind_of_mock();
    expect("call_mocked>mocked=%d call_mocked>mock=%d", MANY + 5, 3 * MANY);
}

SCENARIO(a_mock_takes_over_from_both_kinds_of_shortcut) {
    long (*volatile pointer)(long, long, long, long) = mocked;
    for (int i = 0; i < MANY; i++) pointer(0, 0, 0, 0);
    REQUIRE(comes_to_skip_hook(call_mocked, mocked));
    call_with_each_kind_of_mock();
    expect("@>mocked=%d call_mocked>mocked=%d call_mocked>mock=%d", MANY, MANY + 5, 3 * MANY);
}

// The first two do something before their hooks, and the others end by jumping.
int adds_early(int value), adds_late(int value);
void jumps_to_work(void), jumps_back(int times);
__asm__(
    ".macro function name, code:vararg\n"
    "    .balign 16; .type \\name, @function\n"
    "\\name: .cfi_startproc\n"
    "    .irp line, \\code\n"
    "    \\line\n"
    "    .endr\n"
    "    .cfi_endproc; .size \\name, . - \\name\n"
    ".endm\n"
    ".pushsection .text\n"
    "function adds_early, \"inc %edi\", \"call __callprof_enter\", \"mov %edi, %eax\", ret\n"
    "function adds_late, endbr64, \"xchg %edi, %eax\", \"call __callprof_enter\", \"inc %eax\", "
    "ret\n"
    "function jumps_to_work, \"call __callprof_enter\", \"jmp work\"\n"
    "function jumps_back, \"call __callprof_enter\", \"dec %edi\", \"jns jumps_back\", ret\n"
    ".popsection");

NO_HOOKS OWN_FRAME static void call_unusual_functions(void) {
    REQUIRE(adds_early(1) == 2 && adds_late(7) == 8);
    jumps_to_work();
    AFTER_CALL();
}

SCENARIO(nothing_but_the_hook_is_skipped) {
    REQUIRE(comes_to_skip_hook(call_unusual_functions, jumps_to_work) && worked == MANY + 1);
    expect("*>adds_early=%d *>adds_late=%d", MANY + 1, MANY + 1);
    expect("*>jumps_to_work=%d *>work=%d", MANY + 1, MANY + 1);
}

NO_HOOKS OWN_FRAME static void call_jumps_back(void) {
    jumps_back(1);
    AFTER_CALL();
}

// Its call and its jump have the same site and return address.
SCENARIO(a_tail_call_gets_the_sites_shortcut_beside_the_direct_one) {
    for (int i = 0; i < 4; i++) repeat(call_jumps_back);
    REQUIRE(!skips_hook(call_jumps_back, jumps_back));
    REQUIRE(steps_in_shortcut >= 2L * FEWEST_STEPS_IN_DIRECT_SHORTCUT);
    expect("*>jumps_back=%d", 2 * (4 * MANY + 1));
}

static void *outermost_address;

NO_HOOKS static void unwind_step(int number, siginfo_t *details, void *context) {
    enum { HANDLER, TRAMPOLINE, INTERRUPTED, ITS_CALLER, NEXT_CALLER };
    note_step(number, details, context);
    if (!is_in_shortcut(context)) return;
    void *addresses[64];
    REQUIRE(addresses[backtrace(addresses, 64) - 1] == outermost_address);
    REQUIRE(is_early_in(work, addresses[ITS_CALLER]));
    REQUIRE(is_early_in(call_work, addresses[NEXT_CALLER]));
}

SCENARIO(a_handler_can_unwind_from_each_way_through_a_direct_shortcut) {
    void *addresses[64];
    outermost_address = addresses[backtrace(addresses, 64) - 1];
    repeat(call_work);
    step_through(call_work, unwind_step);
    long when_counted = steps_in_shortcut;
    REQUIRE(when_counted >= FEWEST_STEPS_IN_DIRECT_SHORTCUT);
    callprof_disable();
    step_through(call_work, unwind_step);
    REQUIRE(steps_in_shortcut == when_counted - 1);
    callprof_enable();
    if (*(uint8_t *)work == FIRST_OF_ENDBR64) {
        const uint8_t no_operations[ENDBR64_SIZE] = {0x90, 0x90, 0x90, 0x90};
        write_code((uint8_t *)work, no_operations, sizeof no_operations);
        step_through(call_work, unwind_step);
        REQUIRE(steps_in_shortcut > 0 && steps_in_shortcut < FEWEST_STEPS_IN_DIRECT_SHORTCUT);
    }
    expect("call_work>work=%ld", worked - 1);
}

NO_HOOKS static void work_in_handler(int number, siginfo_t *details, void *context) {
    note_step(number, details, context);
    call_work();
    handled++;
}

SCENARIO(a_handler_can_use_the_direct_slot_that_it_interrupted) {
    repeat(call_work);
    step_through(call_work, work_in_handler);
    REQUIRE(steps_in_shortcut >= FEWEST_STEPS_IN_DIRECT_SHORTCUT);
    expect("call_work>work=%ld", MANY + 1 + handled);
}

static volatile long user_of_shortcut;

NO_HOOKS static void *use_shortcut(void *unused) {
    user_of_shortcut = syscall(SYS_gettid);
    REQUIRE(comes_to_skip_hook(call_work, work));
    return unused;
}

// The bare system call runs no handler of the profiler's.
NO_HOOKS static void *fork_and_use_shortcut(void *unused) {
    pid_t child = (pid_t)syscall(SYS_fork);
    if (child == 0) _exit(use_shortcut(NULL) != NULL);
    await_success(child);
    return unused;
}

// One child comes from a thread that has a slot, and one from a thread that has none.
SCENARIO(threads_and_children_have_their_own_direct_slots) {
    use_shortcut(NULL);
    fork_and_use_shortcut(NULL);
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, fork_and_use_shortcut, NULL));
    REQUIRE(!pthread_join(thread, NULL));
    REQUIRE(!pthread_create(&thread, NULL, use_shortcut, NULL) && !pthread_join(thread, NULL));
    expect("call_work>work=%d processes=3", 4 * (MANY + 1));
}

NO_HOOKS static void *call_leaf(void *unused) {
    leaf();
    return unused;
}

NO_HOOKS static void *use_shortcut_at_once(void *unused) {
    leaf();
    REQUIRE(skips_hook(call_work, work));
    return unused;
}

// Past this many, a thread takes over the tables of one that has ended.
SCENARIO(a_thread_takes_over_the_direct_slots_of_one_that_has_ended) {
    enum { THREADS_WITH_OWN_ROWS = 1000 };
    use_shortcut(NULL);
    pthread_t thread;
    for (int i = 0; i < THREADS_WITH_OWN_ROWS; i++)
        REQUIRE(!pthread_create(&thread, NULL, call_leaf, NULL) && !pthread_join(thread, NULL));
    REQUIRE(!pthread_create(&thread, NULL, use_shortcut, NULL) && !pthread_join(thread, NULL));
    while (syscall(SYS_tgkill, getpid(), user_of_shortcut, 0) == 0) sched_yield();
    REQUIRE(!pthread_create(&thread, NULL, use_shortcut_at_once, NULL));
    REQUIRE(!pthread_join(thread, NULL));
    expect("call_work>work=%d", 2 * (MANY + 1) + 1);
}

// A child counts the call that was under way only if it had not yet read the epoch.
SCENARIO(a_handler_can_fork_in_a_direct_shortcut) {
    repeat(call_work);
    step_through(call_work, fork_in_shortcut);
    if (is_child) _exit(!comes_to_skip_hook(call_work_too, work));
    REQUIRE(handled >= FEWEST_STEPS_IN_DIRECT_SHORTCUT);
    expect("call_work>work=%d..%ld call_work_too>work=%ld", MANY + 1, MANY + handled,
           handled * (MANY + 1));
}

MORE_THAN_A_ROOM_HOLDS(DEFINE_TINY)
#define CALL_TINY(number) tiny_##number();

OWN_FRAME static void call_all(void) {
    MORE_THAN_A_ROOM_HOLDS(CALL_TINY)
    AFTER_CALL();
}

NO_HOOKS static void *repeat_all(void *unused) {
    repeat(call_all);
    return unused;
}

// One of four neighbouring calls lies in two blocks of code, and gets its site's shortcut instead.
SCENARIO(direct_shortcuts_are_made_under_running_threads) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) REQUIRE(!pthread_create(&threads[i], NULL, repeat_all, NULL));
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    repeat(call_all);
    int count = 0;
#define CHECK_TINY(number) count += skips_hook(call_all, tiny_##number);
    EIGHT(CHECK_TINY, 10)
    EIGHT(CHECK_TINY, 47)
    REQUIRE(count >= 8 && count < 16);
}

// None of the first calls lies in two pages, so they take every slot.
NO_HOOKS OWN_FRAME static void call_from_more_places_than_slots(void) {
    SIXTY_FOUR_TIMES(SIXTY_FOUR_TIMES(__asm__ volatile(".balign 8"); leaf();))
    SIXTY_FOUR_TIMES(work();)
    AFTER_CALL();
}

SCENARIO(calls_past_the_last_direct_slot_are_counted_too) {
    repeat(call_from_more_places_than_slots);
    REQUIRE(!comes_to_skip_hook(call_work, work));
    expect("*>leaf=%d call_from_more_places_than_slots>work=%d call_work>work=%d", 64 * 64 * MANY,
           64 * MANY, MANY + 1);
}

NO_HOOKS OWN_FRAME static void call_from_half_as_many_places(void) {
    SIXTY_FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(leaf(); leaf();)))
    AFTER_CALL();
}

// The call of `work` is new when its site already has a shortcut, so it gets only one chance.
SCENARIO(many_earlier_shortcuts_leave_a_slot_for_a_late_caller) {
    repeat(call_from_half_as_many_places);
    REQUIRE(!comes_to_skip_hook(work, work) && steps_in_shortcut > 0);
    REQUIRE(comes_to_skip_hook(call_work, work));
    expect("*>leaf=%d call_lower>work=%d call_work>work=%d", 64 * 32 * MANY, MANY + 1, MANY + 1);
}

SCENARIO(a_site_waits_longer_for_its_shortcut_than_a_direct_call) {
    enum { SOME = 5000 };
    for (int i = 0; i < SOME; i++) call_lower(work, 1, false);
    REQUIRE(!skips_hook(work, work) && steps_in_shortcut == 0);
    for (int i = 0; i < SOME; i++) call_work();
    REQUIRE(skips_hook(call_work, work));
    expect("call_work>work=%d call_lower>work=%d", SOME + 1, SOME + 1);
}

SCENARIO(no_direct_shortcut_is_made) {
    REQUIRE(!comes_to_skip_hook(call_work, work) && steps_in_shortcut == 0);
    expect("call_work>work=%d", MANY + 1);
}

// The sampler reads the shortcut from this process, and may be some way behind.
SCENARIO(a_handler_is_sampled_above_each_instruction_of_a_direct_shortcut) {
    REQUIRE(comes_to_skip_hook(call_work, work));
    step_through(call_work, spin_in_shortcut);
    sleep(1);
}
