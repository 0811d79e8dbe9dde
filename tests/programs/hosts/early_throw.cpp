// A library whose constructor throws between a failed dlopen and its dlerror.
#include <dlfcn.h>

#include <cstdio>
#include <exception>

__attribute__((constructor)) static void load_plugin() {
    try {
        if (!dlopen("./absent.so", RTLD_NOW)) throw std::exception();
    } catch (const std::exception &) {
        const char *reason = dlerror();
        std::puts(reason ? reason : "no reason");
    }
}
