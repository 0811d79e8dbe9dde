// A function that stays a call, and one that is inlined away.
#include "work.h"

static inline __attribute__((always_inline)) int twice(int number) {
    return 2 * number;
}

__attribute__((noinline)) static int leaf(int number) {
    __asm__ volatile("" : "+r"(number));
    return twice(number) + 1;
}

__attribute__((noinline)) int work(void) {
    int sum = 0;
    for (int i = 0; i < 10; i++) sum += leaf(i);
    return sum;
}
