// Makes as many calls of each of two tiny functions as its argument says. One is inlined when the
// compiler optimises, and the other never is.
#include <stdlib.h>

static inline int inlined(int value) {
    __asm__ volatile("");
    return value + 1;
}

__attribute__((noinline)) int emitted(int value);

int emitted(int value) {
    return inlined(value);
}

int main(int count, char **words) {
    long calls = count > 1 ? strtol(words[1], NULL, 10) : 0;
    int sum = 0;
    for (long i = 0; i < calls; i++) sum = emitted(sum);
    return sum != calls;
}
