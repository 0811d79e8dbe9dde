// The frame of a program that holds several scenarios, and runs the one that its argument names.
//
// A scenario is a function whose name states a behaviour. It REQUIREs what it would see without
// the profiler, and prints what the profile must hold with expect().
#ifndef CALLPROF_SCENARIO_H
#define CALLPROF_SCENARIO_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_HOOKS __attribute__((no_instrument_function, unused))
#define OWN_FRAME __attribute__((noinline, unused))
#ifdef HOOKS_AFTER_INLINING
#define INLINED OWN_FRAME
#else
#define INLINED inline __attribute__((always_inline))
#endif

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))

#define SCENARIO(name)                                                                        \
    OWN_FRAME static void name(void);                                                         \
    NO_HOOKS __attribute__((constructor)) static void offer_##name(int count, char **words) { \
        if (count > 1 && strcmp(words[1], #name) == 0) chosen = name;                         \
    }                                                                                         \
    static void name(void)

// One that qemu-user or AArch64 cannot run; a comment says why.
#define NATIVE_SCENARIO(name) SCENARIO(name)

static void (*chosen)(void);
static char **arguments;

NO_HOOKS __attribute__((noreturn)) static void give_up(const char *condition, int line) {
    fprintf(stderr, "line %d: %s is false (%m)\n", line, condition);
    _exit(1);
}

NO_HOOKS static void skip_without(const char *missing) {
    dprintf(STDOUT_FILENO, "%s", missing);
    _exit(77);
}

// Takes the words of assert_profile, with `@` for the scenario's function. The very first word can
// be `status=N`. Unless `lost` is named, the profile must have no loss and no warning. Unless
// `evened_out` is, its tallies must add up as they were recorded.
NO_HOOKS __attribute__((format(printf, 1, 2))) static void expect(const char *format, ...) {
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    char line[4096];
    char *end = line;
    for (const char *letter = text; *letter; letter++) {
        if (*letter == '@') {
            end = stpcpy(end, arguments[1]);
        } else {
            *end++ = *letter;
        }
    }
    *end++ = '\n';
    REQUIRE(write(STDOUT_FILENO, line, end - line) == end - line);
}

// Under --fast.
NO_HOOKS static bool hooks_only_count(void) {
    const char *clock = getenv("CALLPROF_CLOCK");
    return clock && strcmp(clock, "fast") == 0;
}

// A hook that never finishes may have changed a call's tally, but not its caller's or its path's.
NO_HOOKS static void expect_hooks_cut_short(long count) {
    expect("evened_out=0..%ld", 4 * count);
}

OWN_FRAME static void leaf(void) {
    __asm__ volatile("");
}

// Keeps the compiler from dropping an array.
NO_HOOKS OWN_FRAME static void use(const void *memory) {
    __asm__ volatile("" : : "r"(memory) : "memory");
}

NO_HOOKS static void await_success(pid_t child) {
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, __WALL) == child);
    REQUIRE(status == 0);
}

NO_HOOKS int main(int count, char **words) {
    REQUIRE(count > 1 && chosen);
    arguments = words;
    chosen();
    return 0;
}

#endif
