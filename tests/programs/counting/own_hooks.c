// Has hooks of its own, which count the calls of one function and end by jumping to the next hooks.
#include <dlfcn.h>
#include <stdio.h>

#define NO_HOOKS __attribute__((no_instrument_function))

enum { CALLS = 100000 };

typedef void hook(void *function, void *return_address);
hook __cyg_profile_func_enter, __cyg_profile_func_exit;

static hook *next_enter, *next_exit;
static volatile long entries, exits, state;

__attribute__((noinline)) static void step(void) {
    state++;
}

NO_HOOKS void __cyg_profile_func_enter(void *function, void *return_address) {
    entries += function == step;
    if (next_enter) next_enter(function, return_address);
}

NO_HOOKS void __cyg_profile_func_exit(void *function, void *return_address) {
    exits += function == step;
    if (next_exit) next_exit(function, return_address);
}

NO_HOOKS int main(void) {
    next_enter = dlsym(RTLD_NEXT, "__cyg_profile_func_enter");
    next_exit = dlsym(RTLD_NEXT, "__cyg_profile_func_exit");
    for (int i = 0; i < CALLS; i++) step();
    printf("%ld %ld\n", entries, exits);
}
