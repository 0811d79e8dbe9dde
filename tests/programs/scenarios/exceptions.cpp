// C++ exceptions, for which gcc runs the exit hooks and clang does not.
#include <pthread.h>

#include "tests/programs/scenarios/scenario.h"

struct Guard {
    OWN_FRAME ~Guard() { leaf(); }
};

OWN_FRAME static void throw_from(int depth) {
    if (depth == 1) throw depth;
    throw_from(depth - 1);
}

SCENARIO(a_call_after_a_catch_has_the_right_caller) {
    for (int i = 0; i < 10; i++) {
        try {
            throw_from(4);
        } catch (int) {
            leaf();
        }
    }
    expect("@>throw_from=10 throw_from>throw_from=30 @>leaf=10");
}

OWN_FRAME static void hold_guard() {
    Guard guard;
    throw_from(2);
}

OWN_FRAME static void rethrow() {
    try {
        hold_guard();
    } catch (...) {
        throw;
    }
}

OWN_FRAME static void swallow() {
    try {
        rethrow();
    } catch (int) {
    }
}

SCENARIO(destructors_during_unwinding_belong_to_their_owner) {
    for (int i = 0; i < 10; i++) swallow();
    expect("@>swallow=10 swallow>rethrow=10 rethrow>hold_guard=10");
    expect("hold_guard>Guard::~Guard=10 Guard::~Guard>leaf=10");
}

static int compare_and_throw(const void *, const void *) {
    throw 1;
}

SCENARIO(an_exception_passes_through_uninstrumented_code) {
    for (int i = 0; i < 10; i++) {
        int pair[2] = {};
        try {
            qsort(pair, 2, sizeof *pair, compare_and_throw);
        } catch (int) {
        }
        leaf();
    }
    expect("@>compare_and_throw=10 @>leaf=10");
}

static void *exit_with_guard(void *) {
    Guard guard;
    pthread_exit(nullptr);
}

static void *use_thread_local(void *) {
    thread_local Guard guard;
    return &guard;
}

SCENARIO(destructors_at_the_end_of_a_thread_count) {
    pthread_t thread;
    pthread_create(&thread, nullptr, exit_with_guard, nullptr);
    pthread_join(thread, nullptr);
    pthread_create(&thread, nullptr, use_thread_local, nullptr);
    pthread_join(thread, nullptr);
    expect("exit_with_guard>Guard::~Guard=1 >Guard::~Guard=1 Guard::~Guard>leaf=2");
}

SCENARIO(an_uncaught_exception_leaves_a_profile) {
    expect("status=134 @>throw_from=1 throw_from>throw_from=2");
    throw_from(3);
}
