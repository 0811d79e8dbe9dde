// Lets each test file register its own Check suite, so that adding a file is all it takes.
#ifndef CALLPROF_TESTS_SUITE_H
#define CALLPROF_TESTS_SUITE_H

#include <check.h>

// Makes a suite of one test case, whose tests each run in a new, empty folder. Several run at
// once, so they may share nothing outside it. None may expect to end by a signal or an exit status.
TCase *suite_register(const char *name);

// SUITE(csv) { tcase_add_test(tests, quotes_stay_text); }
#define SUITE(name)                                                 \
    static void add_tests(TCase *tests);                            \
    __attribute__((constructor)) static void register_suite(void) { \
        add_tests(suite_register(#name));                           \
    }                                                               \
    static void add_tests(TCase *tests)

// Ends the test as visibly skipped, for want of a large outside tool. Under CI it fails instead.
_Noreturn void skip_test(const char *missing_tool);

#endif
