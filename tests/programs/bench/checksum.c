// A hot loop whose step is a macro or, with -DAS_FUNCTION, an inline function. Without hooks, the
// two compile to the same code.
#include <stdint.h>

#ifdef AS_FUNCTION
static inline uint64_t mix(uint64_t state) {
    return (state ^ (state >> 29)) * 0x9e3779b97f4a7c15U + 1;
}
#else
#define mix(state) (((state) ^ ((state) >> 29)) * 0x9e3779b97f4a7c15U + 1)
#endif

static uint64_t checksum(uint64_t state) {
    for (int i = 0; i < 5000000; i++) state = mix(state);
    return state;
}

int main(int argc, char **argv) {
    (void)argv;
    return checksum(argc) == 0;
}
