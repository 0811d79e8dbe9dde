// Loads two builds of namesake.cpp so that the first one's symbols stand for the second's too.
// Its arguments are how often to call each, and how often to start again with the order turned.
#include <dlfcn.h>
#include <stdlib.h>

static void run(void *plugin, long count) {
    void (*plugin_run)(void) = (void (*)(void))dlsym(plugin, "plugin_run");
    while (count--) plugin_run();
}

static void pass(void *outer, void *inner) {
    ((void (*)(void *))dlsym(outer, "plugin_pass"))(dlsym(inner, "plugin_pass"));
}

int main(int count, char **words) {
    if (count != 4) return 2;
    const char *paths[] = {"./alpha.so", "./omega.so"};
    for (long round = 0; round <= strtol(words[3], NULL, 10); round++) {
        void *plugins[2];
        for (long i = round; i < round + 2; i++) {
            plugins[i % 2] = dlopen(paths[i % 2], RTLD_NOW | RTLD_GLOBAL);
        }
        for (int i = 0; i < 2; i++) run(plugins[i], strtol(words[1 + i], NULL, 10));
        pass(plugins[0], plugins[1]);
        for (int i = 0; i < 2; i++) dlclose(plugins[i]);
    }
    return 0;
}
