// Takes hook calls out of the running program. Nothing is ever put back, and no list is kept, so
// the code may be unloaded at any later time. Call these inside a guard.
#ifndef CALLPROF_PATCH_H
#define CALLPROF_PATCH_H

#include <stddef.h>

#include "preload/tables/sites.h"

// Returns 0; -EBUSY while another thread is patching; -ENOEXEC when the instruction cannot be shown
// to call `hook`; or minus the reason why the system refused.
long patch_out_call(const struct site *site, uintptr_t hook);

// Makes the jumps to `hook` in a function's code into returns. The result is as patch_out_call's.
long patch_out_jumps_in(const struct module *module, uintptr_t start, uintptr_t end,
                        uintptr_t hook);

// Where the instruction before `pc` leads if it looks like a direct call, and otherwise 0.
uintptr_t patch_call_target(uintptr_t pc);

// If `entry` is its function's own entry site, makes the function's jumps to `hook` into returns.
void patch_out_jumps(const struct site *entry, uintptr_t hook);

// Lets gcc's entry stub run straight into the code that counts, if that is where it jumps.
void patch_out_stub_jump(uintptr_t entry_stub);

// As patch_out_call, for a function's entry hook after inlining and for its exit hooks. Those
// before a jump, in a cold part, or in code with no unwind table are not found. They do nothing
// while they stay.
long patch_out_fentry_calls(const struct site *entry);

// Where the site's call of the entry hook begins, if it can be made a jump; otherwise 0.
uintptr_t patch_find_entry_call(const struct site *site);

// Makes that call, which ends at `end`, a jump. The result is as patch_out_call's.
long patch_call_into_jump(uintptr_t start, uintptr_t end, uintptr_t target);

// A new target for the direct call that ends at `end`.
struct redirection {
    uintptr_t end, target;
};

bool patch_can_redirect_call(uintptr_t end);
// Takes one or more such calls, all in one page. The result is as patch_out_call's.
long patch_redirect_calls(const struct redirection *calls, size_t count);

#endif
