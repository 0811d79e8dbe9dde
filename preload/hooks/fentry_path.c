// Where gcc's hooks after inlining turn when a call is not routine. These save every register that
// the ordinary paths may change, and align the stack as those expect.
#include "preload/hooks/hooks.h"
#include "preload/unwind/fentry_site.h"

#if HAS_FENTRY_HOOKS

__attribute__((force_align_arg_pointer)) void fentry_enter_otherwise(const uintptr_t *sp,
                                                                     uintptr_t fp) {
    uintptr_t pc = sp[-1];
    if (fentry_site_pushes_chain(pc)) sp++;
    enter_plainly(FENTRY_FUNCTION, *sp, pc, (uintptr_t)sp, fp);
}

__attribute__((force_align_arg_pointer)) void fentry_leave_otherwise(const uintptr_t *sp) {
    leave_plainly(FENTRY_FUNCTION, *sp, sp[-1], (uintptr_t)sp);
}

#endif
