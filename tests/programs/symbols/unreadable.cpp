// A function whose mangling no demangler knows, and some that only this file can see.
#define KEPT __attribute__((noinline))

static volatile int sink;

namespace {
KEPT void hidden() {
    sink = 0;
}
}  // namespace

namespace lib {
KEPT static void local() {
    hidden();
}

struct Box {
    KEPT static void put(int number) asm("_ZN3lib3Box3putIiT9unknownEEvT_");
};

void Box::put(int number) {
    sink = number;
    local();
}
}  // namespace lib

int main() {
    lib::Box::put(sink);
    return sink;
}
