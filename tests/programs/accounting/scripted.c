// Makes the calls that its standard input spells out, under the fake clock:
//   a to f   call that function          )   return
//   NUMBER   spend so many nanoseconds   ^N  longjmp to the open call at depth N (main is 0)
//   !        exit                        K   die by SIGKILL
#include <ctype.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/programs/accounting/fake_clock.h"

typedef void function(int depth);
static function a, b, c, d, e, f;
static function *const functions[] = {a, b, c, d, e, f};
static jmp_buf landings[256];

__attribute__((no_instrument_function)) static uint64_t read_number(void) {
    unsigned long number = 0;
    if (scanf("%lu", &number) != 1) abort();
    return number;
}

__attribute__((no_instrument_function)) static void follow_script(int depth) {
    setjmp(landings[depth]);
    for (int step; (step = fgetc(stdin)) != ')';) {
        if (step >= 'a' && step <= 'f') functions[step - 'a'](depth + 1);
        if (step == '^') longjmp(landings[read_number()], 1);
        if (step == '!') exit(0);
        if (step == 'K') raise(SIGKILL);
        if (step == EOF) abort();
        if (isdigit(step)) {
            ungetc(step, stdin);
            fake_clock_spend(read_number());
        }
    }
}

// Half call straight from their own frames, and half from an uninstrumented one.
#define DIRECT(name)                                                        \
    __attribute__((noinline)) static void name(int depth) {                 \
        int step = fgetc(stdin);                                            \
        if (step >= 'a' && step <= 'f') {                                   \
            if (!setjmp(landings[depth])) functions[step - 'a'](depth + 1); \
        } else {                                                            \
            ungetc(step, stdin);                                            \
        }                                                                   \
        follow_script(depth);                                               \
    }
#define INDIRECT(name)                                      \
    __attribute__((noinline)) static void name(int depth) { \
        follow_script(depth);                               \
    }

DIRECT(a)
DIRECT(b)
DIRECT(c)
INDIRECT(d)
INDIRECT(e)
INDIRECT(f)

int main(void) {
    fake_clock_start();
    follow_script(0);
    return 0;
}
