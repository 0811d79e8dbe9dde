// longjmp, which skips exit hooks. Built with and without unwind tables.
#include <alloca.h>
#include <setjmp.h>

#include "tests/programs/scenarios/scenario.h"

enum { ROUNDS = 10 };
static jmp_buf landing;

OWN_FRAME static void dive(int depth) {
    if (depth == 1) longjmp(landing, 1);
    dive(depth - 1);
}

#define EACH_ROUND for (volatile int round = 0; round < ROUNDS; round++)

SCENARIO(a_call_after_longjmp_has_the_right_caller) {
    EACH_ROUND {
        if (!setjmp(landing)) dive(5);
        leaf();
    }
    expect("@>dive=10 dive>dive=40 @>leaf=10 repairs=50");
}

SCENARIO(the_same_call_again_after_longjmp_is_not_recursion) {
    EACH_ROUND {
        if (!setjmp(landing)) dive(1);
    }
    expect("@>dive=10 repairs=10");
}

OWN_FRAME static void land_and_return(void) {
    if (!setjmp(landing)) dive(200);
}

SCENARIO(a_return_after_longjmp_closes_the_skipped_calls) {
    EACH_ROUND land_and_return();
    expect("@>land_and_return=10 land_and_return>dive=10 dive>dive=1990 repairs=2000");
}

OWN_FRAME static void land_within_recursion(int depth) {
    if (depth == 6) longjmp(landing, 1);
    if (depth == 3) {
        if (setjmp(landing)) return;
    }
    land_within_recursion(depth + 1);
}

SCENARIO(longjmp_within_one_recursive_function_keeps_its_depth) {
    EACH_ROUND {
        land_within_recursion(1);
        leaf();
    }
    expect("@>land_within_recursion=10 land_within_recursion>land_within_recursion=50");
    expect("@>leaf=10 repairs=30");
}

OWN_FRAME static void jump_one_way(void) {
    longjmp(landing, 1);
}

OWN_FRAME static void jump_another_way(void) {
    longjmp(landing, 2);
}

SCENARIO(calls_through_one_pointer_after_longjmp_are_siblings) {
    static void (*volatile const ways[])(void) = {jump_one_way, jump_another_way};
    EACH_ROUND {
        if (!setjmp(landing)) ways[round % 2]();
    }
    expect("@>jump_one_way=5 @>jump_another_way=5");
}

// Without unwind tables, the callers in the rest cannot be told: only the counts are promised.
#ifdef NO_UNWIND_TABLES
#define CALLER "*"
#else
#define CALLER "@"
#endif

OWN_FRAME static void large_frame(void) {
    char room[20000];
    use(room);
}

SCENARIO(a_large_frame_after_longjmp_has_the_right_caller) {
    EACH_ROUND {
        if (!setjmp(landing)) dive(3);
        large_frame();
    }
    expect("@>dive=10 dive>dive=20 " CALLER ">large_frame=10");
}

struct bulky {
    long words[40];
};

OWN_FRAME void take_on_stack(long a, long b, long c, long d, long e, long f, struct bulky bulky) {
    REQUIRE(a + b + c + d + e + f + bulky.words[39] == 21);
}

SCENARIO(stack_arguments_after_longjmp_keep_the_caller) {
    static struct bulky bulky;
    EACH_ROUND {
        if (!setjmp(landing)) dive(3);
        take_on_stack(1, 2, 3, 4, 5, 6, bulky);
    }
    expect("@>dive=10 dive>dive=20 " CALLER ">take_on_stack=10");
}

SCENARIO(alloca_after_longjmp_keeps_the_caller) {
    EACH_ROUND {
        if (!setjmp(landing)) dive(3);
        use(alloca(1000 + round));
        leaf();
    }
    expect("*>dive=30 " CALLER ">leaf=10");
}

static int compare(const void *left, const void *right) {
    return left != right;
}

// AArch64 keeps no return address in a fixed place, whose loss would show that a call is over.
NATIVE_SCENARIO(a_callback_after_longjmp_has_the_right_caller) {
    EACH_ROUND {
        int pair[2] = {0};
        if (!setjmp(landing)) dive(3);
        qsort(pair, 2, sizeof *pair, compare);
    }
    expect("@>dive=10 dive>dive=20 " CALLER ">compare=10");
}

// Most of its frame keeps what was there before, such as the return address of
// `call_back_and_jump`.
NO_HOOKS OWN_FRAME static void call_back(void (*volatile callback)(void)) {
    char untouched[1024];
    callback();
    use(untouched);
}

// So a callback under this function is nothing new to the hooks.
OWN_FRAME static void call_back_and_jump(void) {
    call_back(leaf);
    longjmp(landing, 1);
}

OWN_FRAME static void jump_from_lower_down(void) {
    char room[256];
    use(room);
    call_back_and_jump();
    use(room);
}

OWN_FRAME static void recover_at_depth(int depth) {
    if (depth > 0) return recover_at_depth(depth - 1);
    EACH_ROUND {
        if (!setjmp(landing)) jump_from_lower_down();
        call_back(leaf);
    }
}

// This too needs return addresses in a fixed place. Where frames are kept, making one repairs the
// stack in any case, so the second time is deeper than that.
NATIVE_SCENARIO(a_callback_after_longjmp_is_right_though_the_top_call_looks_open) {
    recover_at_depth(0);
    recover_at_depth(1100);
#ifdef NO_UNWIND_TABLES
    expect("*>leaf=40");
#else
    expect("call_back_and_jump>leaf=20 recover_at_depth>leaf=20");
#endif
}

static int compare_and_jump(const void *left, const void *right) {
    longjmp(landing, left != right);
}

SCENARIO(longjmp_out_of_a_callback_is_repaired) {
    EACH_ROUND {
        int pair[2] = {0};
        if (!setjmp(landing)) qsort(pair, 2, sizeof *pair, compare_and_jump);
        leaf();
    }
    expect("@>compare_and_jump=10 @>leaf=10 repairs=10");
}

static INLINED void inlined_dive(void) {
    dive(2);
}

static INLINED void inlined_leaf(void) {
    leaf();
}

SCENARIO(longjmp_out_of_an_inlined_call_into_its_host_keeps_the_counts) {
    EACH_ROUND {
        if (!setjmp(landing)) inlined_dive();
        inlined_leaf();
    }
    expect(
        "*>inlined_dive=10 inlined_dive>dive=10 dive>dive=10 *>inlined_leaf=10 "
        "inlined_leaf>leaf=10");
}
