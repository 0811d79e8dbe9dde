// Overloads, a method and a plug-in's function, for the options that name functions.
#include <dlfcn.h>

#define OWN_FRAME __attribute__((noinline))

static volatile int state;

#ifdef PLUGIN
extern "C" OWN_FRAME void plugged() {
    state = state + 1;
}
#else
namespace geo {
OWN_FRAME void area(int side) {
    state = side;
}

OWN_FRAME void area(int width, int height) {
    area(width * height);
}
}  // namespace geo

OWN_FRAME static void between() {
    geo::area(1, 2);
}

OWN_FRAME static void episode(int depth) {
    if (depth > 0) episode(depth - 1);
    between();
}

OWN_FRAME static void fails() {
    between();
    throw 1;
}

int main() {
    for (int i = 0; i < 3; i++) episode(i);
    try {
        fails();
    } catch (int) {
        geo::area(1);
    }
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    if (plugin) reinterpret_cast<void (*)()>(dlsym(plugin, "plugged"))();
}
#endif
