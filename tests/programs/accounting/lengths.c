// Makes a call for each length that it reads, in nanoseconds of the fake clock. A letter before a
// length changes what it does:
//
//   s  begins a section, and ends the one before      j  leaves the call by a jump
//   r  makes the call through two levels of recursion  k  is killed inside the call
//   p  makes the call in a phase                       n  begins a section inside the open ones
//   e  ends a section after the call
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

#include "preload/include/callprof.h"
#include "tests/programs/accounting/fake_clock.h"

#define OWN_FRAME __attribute__((noinline))

static jmp_buf landing;

OWN_FRAME static void mark_time(void) {
    __asm__ volatile("");
}

OWN_FRAME static void inner(unsigned long ns) {
    fake_clock_spend(ns);
}

OWN_FRAME static void measured(char kind, unsigned long ns, int depth) {
    if (depth > 0) {
        measured(kind, ns, depth - 1);
    } else {
        fake_clock_spend(ns / 4);
        inner(ns - ns / 4);
    }
    if (kind == 'j') longjmp(landing, 1);
    if (kind == 'k') raise(SIGKILL);
    __asm__ volatile("");
}

int main(void) {
    static int sections;
    static char kind;
    static unsigned long ns;
    fake_clock_start();
    // NOLINTNEXTLINE(cert-err34-c): the tests write this input
    while (scanf(" %c%lu", &kind, &ns) == 2) {
        if (kind == 's' && sections++) callprof_section_end();
        if (kind == 's') callprof_section_begin("part_%d", sections);
        if (kind == 'n') callprof_section_begin("nested_%d", ++sections);
        if (kind == 'p') callprof_phase_begin("phase");
        if (!setjmp(landing)) measured(kind, ns, kind == 'r' ? 2 : 0);
        if (kind == 'p') callprof_phase_end();
        if (kind == 'e') callprof_section_end();
        mark_time();
    }
    return 0;
}
