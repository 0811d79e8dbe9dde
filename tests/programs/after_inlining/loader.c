// Calls `work` three times, loading its library anew for each.
#include <dlfcn.h>

int main(void) {
    for (int i = 0; i < 3; i++) {
        void *library = dlopen("./libwork.so", RTLD_LAZY);
        int (*work)(void) = library ? dlsym(library, "work") : 0;
        if (!work || work() != 100) return 1;
        dlclose(library);
    }
}
