// Functions that gcc -O3 clones for their constant arguments, some of them recursive.
#include <stdio.h>

#define EMITTED __attribute__((noinline))

int other_file(int count);

static volatile int sink;
static volatile int unknown = 3;

// The other file has a static function of this name too.
static EMITTED int helper(int count, int step) {
    for (int i = 0; i < count; i++) sink += step > 2 ? i / step : i % step;
    return sink;
}

// Other files could call it, so the original stays beside its clones.
EMITTED int scale(int count, int step) {
    for (int i = 0; i < count; i++) sink += step > 2 ? i / step : i % step + 1;
    return sink;
}

// The first levels are peeled off as clones that call each other.
static EMITTED void descend(int depth) {
    sink++;
    if (depth == 6) return;
    descend(depth + 1);
    descend(depth + 1);
    sink--;
}

static void walk(int count, int step, int levels);

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): only gcc builds this
static __attribute__((noipa)) void relay(int levels) {
    walk(unknown, unknown, levels - 1);
    sink--;
}

// Its clone reaches the original through another function.
static EMITTED void walk(int count, int step, int levels) {
    for (int i = 0; i < count; i++) sink += step > 2 ? i / step : i % step + 2;
    if (levels > 0) relay(levels);
    sink--;
}

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): only gcc builds this
static __attribute__((noipa)) void round_of_calls(void) {
    for (int i = 0; i < 10; i++) {
        helper(unknown, 2);
        helper(unknown, 7);
        scale(unknown, 2);
        scale(unknown, unknown);
        descend(1);
        walk(unknown, 2, 2);
    }
    other_file(unknown);
    sink--;
}

int main(void) {
    for (int i = 0; i < 100; i++) round_of_calls();
    puts("done");
    return 0;
}
