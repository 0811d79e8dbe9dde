// A plug-in whose functions have the same symbols in every build. Only -DNAME differs.
static volatile int sink;

__attribute__((noinline)) static void NAME() {
    sink = 1;
}

inline __attribute__((always_inline)) void inlined() {
    NAME();
}

template <int value>
__attribute__((always_inline)) inline void instance() {
    sink = value;
}

extern "C" void plugin_run() {
    inlined();
    instance<1>();
}

// Wraps the next plug-in's, which does nothing.
extern "C" void plugin_pass(void (*next)(void (*)())) {
    if (!next) return;
    for (int i = 0; i < 20000; i++) next(nullptr);
    NAME();
}
