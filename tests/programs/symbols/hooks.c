// Prints the offset of each function that is entered. Built without instrumentation.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

void __cyg_profile_func_enter(void *function, void *call_site) {
    (void)call_site;
    Dl_info info;
    struct link_map *module = NULL;
    if (!dladdr1(function, &info, (void **)&module, RTLD_DL_LINKMAP)) return;
    printf("%lx\n", (unsigned long)function - module->l_addr);
}
