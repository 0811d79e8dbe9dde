// Says whether gcc's entry stub still begins with a jump after a great many calls.
#include <stdio.h>

enum { CALLS = 100000, INDIRECT_JUMP = 0xff };

extern const volatile unsigned char entry_stub[] __asm__("__callprof_enter");
static volatile int state;

__attribute__((noinline)) static void step(void) {
    state++;
}

int main(void) {
    for (int i = 0; i < CALLS; i++) step();
    puts(entry_stub[0] == INDIRECT_JUMP ? "jumps" : "runs on");
}
