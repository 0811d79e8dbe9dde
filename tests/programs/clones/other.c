// A namesake of the main file's `helper`, which gcc clones too.
int other_file(int count);

static volatile int sink;

static __attribute__((noinline)) int helper(int count, int step) {
    for (int i = 0; i < count; i++) sink -= step > 2 ? i / step : i % step;
    return sink;
}

// NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): only gcc builds this
__attribute__((noipa)) int other_file(int count) {
    for (int i = 0; i < count; i++) {
        helper(count, 1);
        helper(count, 9);
    }
    return sink;
}
