// Notices switches of stacks that nothing announced, such as those of Boost.Context. They look like
// calls and longjmps, so callers and times come out wrong, and the profile has to say so.
#ifndef CALLPROF_UNKNOWN_STACKS_H
#define CALLPROF_UNKNOWN_STACKS_H

#include "preload/tables/thread.h"

// SS_AUTODISARM, which glibc's headers lack.
#define SIGNAL_STACK_AUTODISARM (1U << 31)

// These are for use inside a guard.

// A hook runs at `address`, which is not on the signal stack as far as the kernel says. If it is
// after all, this corrects `thread.signal_stack`.
void unknown_stacks_check_address(uintptr_t address);

// The same for a call from uninstrumented code under the top frame, which is known to be open. This
// finds a stack that is a local array of that frame.
void unknown_stacks_check_callback(uintptr_t address);

// A function that is not throttled has returned, though it had no open call. This finds the other
// stacks that lie within the thread's own, and those that are copied in and out of it.
void unknown_stacks_note_stray_return(uintptr_t function);

#endif
