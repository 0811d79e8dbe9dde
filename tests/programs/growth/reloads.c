// Loads ./plugin.so three times, and prints whether its hooks' code was changed each time.
// With -DPLUGIN it is that library.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#ifdef PLUGIN
__attribute__((noinline)) void tiny(void) {
    __asm__ volatile("");
}
#else
int main(void) {
    for (int load = 0; load < 3; load++) {
        void *library = dlopen("./plugin.so", RTLD_NOW);
        void (*tiny)(void) = dlsym(library, "tiny");
        char code[48];
        memcpy(code, tiny, sizeof code);
        for (int i = 0; i < 500000; i++) tiny();
        puts(memcmp(code, (const char *)tiny, sizeof code) != 0 ? "patched" : "whole");
        dlclose(library);
    }
}
#endif
