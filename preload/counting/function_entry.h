// The first bytes of a function with gcc's hooks after inlining, which a direct shortcut skips.
//
// A mocking library may put a jump of its own there at any time. So the shortcut checks the
// first four at every call, and four more if those are an endbr64. It skips nothing if they
// have changed.
#ifndef CALLPROF_FUNCTION_ENTRY_H
#define CALLPROF_FUNCTION_ENTRY_H

#include <stdbool.h>
#include <stdint.h>

struct function_entry {
    uintptr_t start, site;
    bool has_endbr64;
    uint32_t words[2];
};

// False unless the code from `start` to `site` does nothing but have the call counted.
bool function_entry_read(uintptr_t start, uintptr_t site, struct function_entry *entry);

#endif
