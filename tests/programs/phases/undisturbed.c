// Exits 0 if its first use of callprof.h neither allocates nor touches dlerror's message.
#include <dlfcn.h>
#include <malloc.h>
#include <string.h>

#include "callprof.h"

int main(void) {
    if (dlopen("no-such-library.so", RTLD_NOW)) return 1;
    size_t allocated = mallinfo2().uordblks;
    callprof_phase_begin("first");
    callprof_phase_end();
    if (mallinfo2().uordblks != allocated) return 2;
    const char *message = dlerror();
    if (!message || !strstr(message, "no-such-library.so")) return 3;
    char text[] = "abc";
    return strcmp(memfrob(text, 2), "KHc") == 0 ? 0 : 4;
}
